import { accessSync, constants, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { messageOf, SetupError } from '../common/setup-error.js';

export interface FileOptions {
  /** Null for an in-memory database. */
  readonly path: string | null;
  readonly writable: boolean;
  readonly setupSql: string | undefined;
  readonly viewFolders: readonly string[];
  readonly maxMemoryMb: number;
}

/** Both embedded engines would create a missing file, and find a read-only one only at the first write. */
export function checkDatabaseFile(path: string, writable: boolean): void {
  if (!permits(dirname(path), constants.X_OK) || !permits(path, constants.F_OK))
    throw new SetupError(`There is no database file at ${path}. Check the path and its permissions.`);
  if (!statSync(path).isFile()) throw new SetupError(`${path} is not a file. Name the database file itself.`);
  if (!permits(path, constants.R_OK)) throw new SetupError(`${path} cannot be read. Check its permissions.`);
  const readOnly = writable && [path, dirname(path)].find((each) => !permits(each, constants.W_OK));
  if (readOnly)
    throw new SetupError(
      `${readOnly} is read-only. Declared writes need to change the database file and its folder.`,
    );
}

function permits(path: string, mode: number): boolean {
  try {
    accessSync(path, mode);
    return true;
  } catch {
    return false;
  }
}

export function setupFailure(error: unknown): SetupError {
  return new SetupError(`The --setup SQL failed: ${messageOf(error).split('\n', 1)[0]}`);
}
