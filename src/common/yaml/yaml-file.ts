import { type Fault, InvalidFileError } from './fault.js';
import type { Path, YamlEntry, YamlMap, YamlNode, YamlScalar } from './node.js';

/** A parsed file, and the faults found in it so far. */
export class YamlFile {
  readonly #faults: Fault[] = [];
  readonly #faultyPaths = new Set<string>();
  #lineStarts: number[] | undefined;

  constructor(
    readonly file: string,
    readonly root: YamlNode,
    private readonly text = '',
  ) {}

  /** In the order of their lines. */
  get faults(): readonly Fault[] {
    return this.#faults.toSorted((a, b) => (a.line ?? 0) - (b.line ?? 0));
  }

  /** The same text, with `root` as its root and no faults yet. */
  rootedAt(root: YamlNode): YamlFile {
    return new YamlFile(this.file, root, this.text);
  }

  /** The line of the key or item at `path`, or of the nearest thing above it that the file has. */
  lineOf(path: Path): number | null {
    let { offset } = this.root;
    let node: YamlNode | undefined = this.root;
    for (const step of path) {
      const entry: YamlEntry | undefined = node.kind === 'map' ? entryOf(node, String(step)) : undefined;
      node = node.kind === 'list' ? node.items[Number(step)] : entry?.value;
      if (!node) break;
      if ((entry ?? node).offset >= 0) offset = (entry ?? node).offset;
    }
    return this.lineAt(offset);
  }

  lineAt(offset: number): number | null {
    if (offset < 0) return null;
    this.#lineStarts ??= [
      0,
      ...Array.from(this.text.matchAll(/\r\n?|\n/g), (end) => end.index + end[0].length),
    ];
    let [low, high] = [0, this.#lineStarts.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.#lineStarts[middle] ?? 0) <= offset) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** It stands in quotes, or came from a string in code. */
  isQuoted({ offset, type }: YamlScalar): boolean {
    return type === 'text' && (offset < 0 || /["']/.test(this.text.charAt(offset - 1)));
  }

  /** Records a fault, unless it only follows from one at or above `path`. */
  report(path: Path, message: string, remedy: string, line = this.lineOf(path)): void {
    if (this.isFaulty(path)) return;
    this.#faultyPaths.add(JSON.stringify(path));
    this.#faults.push({ file: this.file, line, path: [...path], message, remedy });
  }

  /** A fault was reported at or above `path`, so the value read there is a placeholder. */
  isFaulty(path: Path): boolean {
    for (let length = 0; length <= path.length; length++)
      if (this.#faultyPaths.has(JSON.stringify(path.slice(0, length)))) return true;
    return false;
  }

  throwIfFaulty(): void {
    if (this.#faults.length > 0) throw new InvalidFileError(this.faults);
  }
}

function entryOf({ entries }: YamlMap, key: string): YamlEntry | undefined {
  const exact = entries.get(key);
  if (exact) return exact;
  for (const [written, entry] of entries) if (written.toLowerCase() === key) return entry;
  return undefined;
}
