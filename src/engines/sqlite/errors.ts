import { messageOf } from '../../common/setup-error.js';
import { EngineError, type EngineFault } from '../engine-error.js';

const SQLITE_ERROR = 1;

/** By result code: extended where that says more, else primary. */
const FAULTS = new Map<number, EngineFault>([
  [5, 'conflict'],
  [6, 'conflict'],
  [8, 'read-only'],
  [14, 'connection'],
  [19, 'check'],
  [23, 'read-only'],
  [26, 'connection'],
  [787, 'foreign-key'],
  [1299, 'not-null'],
  [1555, 'unique'],
  [2067, 'unique'],
  [2579, 'unique'],
]);

export function sqliteError(error: unknown, stage: 'prepare' | 'run'): EngineError {
  if (error instanceof EngineError) return error;
  const { sqliteExtendedCode, errcode = SQLITE_ERROR } = error as {
    sqliteExtendedCode?: number;
    errcode?: number;
  };
  const code = sqliteExtendedCode ?? errcode;
  const fault =
    FAULTS.get(code) ??
    FAULTS.get(code & 0xff) ??
    (stage === 'prepare' && (code & 0xff) === SQLITE_ERROR ? 'invalid' : 'runtime');
  return new EngineError(fault, messageOf(error).replace(/^Failed to \w+ statement: /, ''));
}
