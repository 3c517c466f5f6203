import { setImmediate as nextTurn } from 'node:timers/promises';
import pg from 'pg';
import type { GroupedQuery, Query } from './database.js';

/** Each size is a prepared statement of its own, and several small groups keep both ends busy. */
const LARGEST_GROUP = 10;

/** The server refused a member's data, or ended a deadlock. Either way nothing was committed. */
const ROLLED_BACK = /^(22|23|40|54)/;

interface Waiting {
  readonly query: GroupedQuery;
  resolve(row: unknown): void;
  reject(error: unknown): void;
}

/** Sends like queries that are asked for in one turn of the event loop as one statement, with one commit. */
export class PostgresGroups {
  readonly #waiting = new Map<string, Waiting[]>();
  readonly #texts = new Map<string, string[]>();
  readonly #sending = new Set<Promise<unknown>>();

  constructor(private readonly run: (query: Query) => Promise<unknown[]>) {}

  add(query: GroupedQuery): Promise<unknown> {
    return new Promise((resolve, reject) => {
      if (this.#waiting.size === 0) void nextTurn().then(() => this.#sendWaiting());
      const alike = this.#waiting.get(query.text) ?? [];
      alike.push({ query, resolve, reject });
      this.#waiting.set(query.text, alike);
    });
  }

  /** Resolves once all that was added has been answered. */
  async drain(): Promise<void> {
    this.#sendWaiting();
    await Promise.all(this.#sending);
  }

  #sendWaiting(): void {
    for (const [text, alike] of this.#waiting) {
      while (alike.length > 0) {
        const sending = this.#send(text, alike.splice(0, LARGEST_GROUP).sort(byLock));
        this.#sending.add(sending);
        void sending.then(() => this.#sending.delete(sending));
      }
    }
    this.#waiting.clear();
  }

  async #send(text: string, group: readonly Waiting[]): Promise<void> {
    try {
      const values = group.flatMap(({ query }) => query.values);
      const union = this.#unionOf(text, group.length, values.length / group.length);
      const rows = (await this.run({ text: union, values })) as { place: number }[];
      for (const [place, { resolve }] of group.entries()) resolve(rows.find((row) => row.place === place));
    } catch (error) {
      // Each is tried alone, so that one's fault is not another's.
      if (group.length > 1 && wasRolledBack(error))
        await Promise.all(group.map((waiting) => this.#send(text, [waiting])));
      else for (const { reject } of group) reject(error);
    }
  }

  #unionOf(text: string, size: number, width: number): string {
    const bySize = this.#texts.get(text) ?? [];
    this.#texts.set(text, bySize);
    bySize[size] ??= Array.from({ length: size }, (_, place) =>
      text
        .replace(/^SELECT/, `SELECT ${place} AS place,`)
        .replace(/\$(\d+)/g, (_mark, number) => `$${place * width + Number(number)}`),
    ).join(' UNION ALL ');
    return bySize[size];
  }
}

function byLock({ query: { lock: left = '' } }: Waiting, { query: { lock: right = '' } }: Waiting): number {
  return left < right ? -1 : Number(left > right);
}

function wasRolledBack(error: unknown): boolean {
  const cause = error instanceof Error ? error.cause : null;
  return cause instanceof pg.DatabaseError && ROLLED_BACK.test(cause.code ?? '');
}
