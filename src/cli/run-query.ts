import { openReading, type Reading, type ReadingOptions } from '../gateway/open-reading.js';
import type { Caller } from '../policy/caller.js';
import type { CallerFlags } from './caller-flags.js';
import { flaggedCaller } from './flagged-caller.js';
import { printOutcome } from './print-outcome.js';
import { warn } from './warn.js';

export interface QueryFlags extends ReadingOptions, CallerFlags {
  readonly json?: boolean;
}

export function runQuery(sql: string, flags: QueryFlags): Promise<void> {
  return withReading(flags, async ({ reader }, caller, signal) =>
    printOutcome(await reader.run({ sql, caller, signal }), flags.json ?? false),
  );
}

/** Opens the database for `work`, whose signal is Ctrl-C. */
export async function withReading(
  flags: QueryFlags,
  work: (reading: Reading, caller: Caller, signal: AbortSignal) => Promise<void>,
): Promise<void> {
  const reading = await openReading(flags);
  const interrupt = new AbortController();
  process.once('SIGINT', () => interrupt.abort());
  try {
    reading.warnings.forEach(warn);
    await work(reading, flaggedCaller(reading.contract, flags), interrupt.signal);
  } finally {
    await reading.database.close();
  }
}
