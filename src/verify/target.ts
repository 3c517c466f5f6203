import type { Contract } from '../contract/contract.js';
import type { Engine, ReadResult } from '../engines/engine.js';
import type { CheckedQuery } from '../guard/verdict.js';
import type { Reader } from '../reads/reader.js';
import type { SemanticModel } from '../semantic/model.js';

/** The contract and the database that are being verified. */
export interface Target {
  readonly contract: Contract;
  readonly model: SemanticModel;
  readonly reader: Reader;
  readonly engine: Engine;
  readonly timeoutMs: number;
  readonly concurrency: number;
}

export interface RunOptions {
  /** Is told as each piece of work ends. */
  readonly onProgress?: ((done: number, total: number) => void) | undefined;
}

export const DEFAULT_CONCURRENCY = 4;

const MAX_RESULT_BYTES = 64 * 2 ** 20;

/** The only way from here to a query's rows, and it takes only what a guard printed. */
export function runChecked(
  { engine, timeoutMs }: Target,
  query: CheckedQuery,
  principal: string | null,
  maxRows: number,
): Promise<ReadResult> {
  const { sql, parameters } = query;
  return engine.read(sql, { timeoutMs, principal, parameters, maxRows, maxBytes: MAX_RESULT_BYTES });
}

/** Works on several items at once, so that a slow one holds up no other. Results keep the items' order. */
export async function mapConcurrently<Item, Result>(
  items: readonly Item[],
  { concurrency, onProgress }: RunOptions & Pick<Target, 'concurrency'>,
  work: (item: Item, index: number) => Promise<Result>,
): Promise<Result[]> {
  const results = new Array<Result>(items.length);
  const queue = items.entries();
  let done = 0;
  const worker = async (): Promise<void> => {
    for (const [index, item] of queue) {
      results[index] = await work(item, index);
      done++;
      onProgress?.(done, items.length);
    }
  };
  await Promise.all(Array.from({ length: Math.min(concurrency, items.length) }, worker));
  return results;
}
