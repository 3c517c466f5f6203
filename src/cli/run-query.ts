import { openReading, type ReadingOptions } from '../gateway/open-reading.js';
import { errorCode } from '../reads/error-code.js';
import type { ReadOutcome } from '../reads/read-outcome.js';
import { fullName } from '../sql/catalog.js';
import { findingJson, noticesJson } from '../tools/reads/findings-text.js';
import { cutNote, filteredJson, resultJson } from '../tools/reads/result-json.js';
import type { CallerFlags } from './caller-flags.js';
import { BLOCKED_OR_FAILED, COULD_NOT_RUN } from './exit-status.js';
import { findingLines } from './finding-lines.js';
import { flaggedCaller } from './flagged-caller.js';
import { resultTable } from './result-table.js';
import { warn } from './warn.js';

export interface QueryFlags extends ReadingOptions, CallerFlags {
  readonly json?: boolean;
}

export async function runQuery(sql: string, flags: QueryFlags): Promise<void> {
  const { contract, reader, database, warnings } = await openReading(flags);
  const interrupt = new AbortController();
  process.once('SIGINT', () => interrupt.abort());
  try {
    warnings.forEach(warn);
    const outcome = await reader.run({
      sql,
      caller: flaggedCaller(contract, flags),
      signal: interrupt.signal,
    });
    if (outcome.kind !== 'rows')
      process.exitCode =
        outcome.kind === 'error' && outcome.fault === 'connection' ? COULD_NOT_RUN : BLOCKED_OR_FAILED;
    (flags.json ? printJson : printText)(outcome);
  } finally {
    await database.close();
  }
}

function printJson(outcome: ReadOutcome): void {
  const body =
    outcome.kind === 'rows'
      ? { ...resultJson(outcome.result, 'compact'), ...filteredJson(outcome.query) }
      : outcome.kind === 'blocked'
        ? {
            kind: outcome.kind,
            code: outcome.violations[0]?.code,
            violations: outcome.violations.map(findingJson),
          }
        : { kind: outcome.kind, code: errorCode(outcome.fault), message: outcome.message };
  console.log(JSON.stringify({ ...body, ...noticesJson(outcome) }));
}

function printText(outcome: ReadOutcome): void {
  if (outcome.kind === 'blocked') console.error('blocked');
  for (const line of findingLines(outcome)) console.error(line);
  if (outcome.kind === 'error') console.error(`failed: ${outcome.message}`);
  if (outcome.kind !== 'rows') return;
  const { columns, rows, cutBy } = outcome.result;
  console.log(
    resultTable(
      columns.map(({ name }) => name),
      rows,
    ),
  );
  const { filtered } = outcome.query;
  if (filtered.length > 0) console.error(`filtered: ${filtered.map(fullName).join(', ')}`);
  if (cutBy !== null) warn(cutNote(cutBy, rows.length));
}
