// Looks at files and does not listen for events, which miss a swapped link, a mounted volume and a network drive.
import { existsSync, statSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { loadContract } from '../contract/load.js';
import { semanticPathOf } from '../contract/semantic-model.js';
import { findFiles } from '../semantic/importing/source-files.js';

const SOURCE_FILE = /\.(?:ya?ml|json|jinja|js)$/i;

interface Stamp {
  readonly inode: number;
  readonly size: number;
  readonly modified: number;
  readonly changed: number;
}

/** By path. Null for a file that is not there. */
export type Stamps = ReadonlyMap<string, Stamp | null>;

const stampOf = (path: string): Promise<Stamp | null> =>
  stat(path).then(
    ({ ino, size, mtimeMs, ctimeMs }) => ({ inode: ino, size, modified: mtimeMs, changed: ctimeMs }),
    () => null,
  );

/** The contract's file, and those of the semantic source that it last named. */
export class ContractFiles {
  #parsedAt: string | undefined;
  #source: string | null = null;
  /** A pipe can be read only once. */
  readonly isPipe: boolean;

  constructor(readonly path: string) {
    const found = existsSync(path) ? statSync(path) : null;
    this.isPipe = found !== null && !found.isFile() && !found.isDirectory();
  }

  async stamps(): Promise<Stamps> {
    if (this.isPipe) return new Map();
    const own = await stampOf(this.path);
    if (JSON.stringify(own) !== this.#parsedAt) {
      this.#parsedAt = JSON.stringify(own);
      this.#source = await loadContract(this.path).then(semanticPathOf, () => this.#source);
    }
    const stamps = new Map([[this.path, own]]);
    const files = this.#source === null ? [] : await findFiles(this.#source, SOURCE_FILE).catch(() => []);
    for (const file of files) stamps.set(file, await stampOf(file));
    return stamps;
  }
}

/** A file that is being written in place is shorter than it was, and its start alone may be a looser contract. */
export function hasShrunk(before: Stamps, now: Stamps): boolean {
  return [...before].some(([path, was]) => {
    const is = now.get(path);
    return was !== null && (!is || (is.inode === was.inode && is.size < was.size));
  });
}
