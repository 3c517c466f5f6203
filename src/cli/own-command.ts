import { packagePath } from '../common/package.js';

/** This program's script, in a clone or an installed package. */
export const PROGRAM: string = packagePath('dist', 'cli', 'main.js');

const shellWord = (word: string): string =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

/** A line that runs this program from any folder, for a person to paste into a shell. */
export function ownCommand(...args: string[]): string {
  return ['node', PROGRAM, ...args].map(shellWord).join(' ');
}
