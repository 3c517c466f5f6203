import type { Json } from '../../common/json.js';

/** Rows that are found by several values together, and made when they are first asked for. */
export class Tally<Row> {
  readonly #rows = new Map<string, Row>();

  row(key: readonly Json[], make: () => Row): Row {
    const text = JSON.stringify(key);
    const row = this.#rows.get(text) ?? make();
    this.#rows.set(text, row);
    return row;
  }

  /** Equals come in the order of their keys, so that one log always gives one answer. */
  ranked(size: (row: Row) => number): Row[] {
    return [...this.#rows]
      .sort(([keyA, a], [keyB, b]) => size(b) - size(a) || (keyA < keyB ? -1 : 1))
      .map(([, row]) => row);
  }
}

export type Counting<Row> = { -readonly [Key in keyof Row]: Row[Key] };

export const textIn = (value: Json | undefined): string | null => (typeof value === 'string' ? value : null);
