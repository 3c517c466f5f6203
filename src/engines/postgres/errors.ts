import pg from 'pg';
import { messageOf } from '../../common/setup-error.js';
import { EngineError, type EngineFault } from '../engine-error.js';

/** By SQLSTATE, or by its class. */
const FAULTS = new Map<string, EngineFault>([
  ['08', 'connection'],
  ['23', 'check'],
  ['23001', 'foreign-key'],
  ['23502', 'not-null'],
  ['23503', 'foreign-key'],
  ['23505', 'unique'],
  ['23P01', 'unique'],
  ['25006', 'read-only'],
  ['25P02', 'runtime'],
  ['25P03', 'timeout'],
  ['25P04', 'timeout'],
  ['40', 'conflict'],
  ['42501', 'permission'],
  ['53', 'resources'],
  ['55006', 'conflict'],
  ['58', 'resources'],
  ['55P03', 'conflict'],
  ['57', 'connection'],
  ['57014', 'timeout'],
  ['08P01', 'runtime'],
]);

/**
 * Only a failure to parse is `invalid`. The code alone does not show that: casting a stored value to
 * `regclass` fails as an unknown table, and quotes the value.
 */
export function postgresError(error: unknown, whileParsing: boolean): EngineError {
  if (!(error instanceof pg.DatabaseError))
    return new EngineError('connection', messageOf(error), { cause: error });
  const { code = '', message, hint, routine } = error;
  const writesInCte = code === '0A000' && routine === 'analyzeCTE';
  const fault =
    FAULTS.get(code) ??
    FAULTS.get(code.slice(0, 2)) ??
    (writesInCte ? 'read-only' : whileParsing ? 'invalid' : 'runtime');
  return new EngineError(fault, fault === 'invalid' && hint ? `${message}. ${hint}` : message, {
    cause: error,
  });
}
