import { messageOf } from '../../common/setup-error.js';
import { cutMessage, EngineError, type EngineFault } from '../engine-error.js';

// The driver gives no codes. Each pattern is anchored, since a message can go on to quote anything.
const FAULTS: readonly (readonly [RegExp, EngineFault])[] = [
  [/^Constraint Error: NOT NULL/, 'not-null'],
  [/^Constraint Error: CHECK/, 'check'],
  [/^Constraint Error: Violates foreign key/, 'foreign-key'],
  [/^Constraint Error: (?:Duplicate key|PRIMARY KEY or UNIQUE)/, 'unique'],
  [/^TransactionContext Error: .*(?:[Cc]onflict|Failed to commit)/, 'conflict'],
  [
    /^(?:TransactionContext|Invalid Input) Error: Cannot (?:write to|execute statement).*read-only/,
    'read-only',
  ],
  [/^Permission Error/, 'permission'],
  [/^(?:Out of Memory Error|IO Error: Could not (?:write|fsync|truncate))/, 'resources'],
  [/^FATAL Error/, 'connection'],
];

const BEFORE_ANY_ROW =
  /^(?:(?:Parser|Binder|Catalog|Syntax) Error|Invalid Input Error: Cannot prepare multiple)/;

const FILE_REFUSED =
  /^Permission Error: Cannot access (?:file|directory) .*file system operations are disabled.*/;
const OPEN_ITS_FOLDER =
  'A view may read files only in the folders that the contract lists in semantic.view_folders.';

export function duckdbError(error: unknown, stage: 'prepare' | 'run'): EngineError {
  if (error instanceof EngineError) return error;
  const message = cutMessage(messageOf(error))
    .replace(/^Failed to \w+ statements?: /, '')
    .replace(/\n+LINE \d+:.*/s, '')
    .replace(FILE_REFUSED, `$&. ${OPEN_ITS_FOLDER}`);
  const fault =
    FAULTS.find(([pattern]) => pattern.test(message))?.[1] ??
    (stage === 'prepare' && BEFORE_ANY_ROW.test(message) ? 'invalid' : 'runtime');
  return new EngineError(fault, message);
}
