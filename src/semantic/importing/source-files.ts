import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { SetupError } from '../../common/setup-error.js';
import { InvalidFileError } from '../../common/yaml/index.js';

export const DATA_FILE = /\.(?:ya?ml|json)$/i;

/** Starts the warning about a file that could not be read. */
export const SKIPPED_FILE = 'Skipped a file. ';

const NOT_THE_USERS = /^(?:\..*|node_modules|dbt_packages|__MACOSX|__pycache__|venv)$/;

/** `path` itself, or the files below it whose names match, in a fixed order. */
export async function findFiles(path: string, pattern: RegExp): Promise<string[]> {
  // Reading a path that is not there gives the better message.
  if (!(await stat(path).catch(() => null))?.isDirectory()) return [path];
  const entries = (await readdir(path, { withFileTypes: true })).sort((a, b) => (a.name < b.name ? -1 : 1));
  const files: string[] = [];
  for (const entry of entries) {
    if (NOT_THE_USERS.test(entry.name)) continue;
    if (entry.isDirectory()) files.push(...(await findFiles(join(path, entry.name), pattern)));
    else if (pattern.test(entry.name)) files.push(join(path, entry.name));
  }
  return files;
}

/** Reads each file. One that is refused becomes a warning, unless all are. */
export async function readEach<T>(
  path: string,
  files: readonly string[],
  warnings: string[],
  read: (file: string) => Promise<T>,
): Promise<T[]> {
  if (files.length === 0)
    throw fileRefusal(path, 'The folder holds no file of this type.', 'Check the path and the type.');
  const results: T[] = [];
  const refusals: InvalidFileError[] = [];
  for (const file of files) {
    try {
      results.push(await read(file));
    } catch (error) {
      if (!(error instanceof InvalidFileError)) throw error;
      refusals.push(error);
    }
  }
  if (results.length === 0) throw new InvalidFileError(refusals.flatMap(({ faults }) => faults));
  for (const { message } of refusals) warnings.push(SKIPPED_FILE + message);
  return results;
}

export const fileRefusal = (file: string, message: string, remedy: string): SetupError =>
  new InvalidFileError([{ file, line: null, path: [], message, remedy }]);
