import { messageOf } from '../../common/setup-error.js';
import { cutMessage, EngineError, type EngineFault } from '../engine-error.js';

// The driver gives no result code for a failure between rows. These openings are SQLite's own, and fixed.
const FAULTS: readonly (readonly [RegExp, EngineFault])[] = [
  [/^database (?:table |schema )?is locked|^locking protocol|^database schema has changed/, 'conflict'],
  [/^(?:database or disk is full|disk I\/O error|out of memory)/, 'resources'],
  [/^(?:attempt to write a readonly database|not authorized|authorization denied)/, 'read-only'],
  [/^(?:unable to open database file|file is not a database)/, 'connection'],
  [/^UNIQUE constraint failed/, 'unique'],
  [/^FOREIGN KEY constraint failed/, 'foreign-key'],
  [/^NOT NULL constraint failed/, 'not-null'],
  [/^CHECK constraint failed/, 'check'],
];

export function sqliteError(error: unknown, stage: 'prepare' | 'run'): EngineError {
  if (error instanceof EngineError) return error;
  const message = cutMessage(messageOf(error)).replace(/^Failed to \w+ statement: /, '');
  const fault = FAULTS.find(([pattern]) => pattern.test(message))?.[1];
  return new EngineError(fault ?? (stage === 'prepare' ? 'invalid' : 'runtime'), message);
}
