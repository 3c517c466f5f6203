import type { JsonObject } from '../common/json.js';
import { errorCode } from '../reads/error-code.js';
import type { ReadOutcome } from '../reads/read-outcome.js';
import { fullName } from '../sql/catalog.js';
import { findingJson, noticesJson } from '../tools/reads/findings-text.js';
import { cutNote, filteredJson, resultJson } from '../tools/reads/result-json.js';
import { BLOCKED_OR_FAILED, COULD_NOT_RUN } from './exit-status.js';
import { findingLines } from './finding-lines.js';
import { resultTable } from './result-table.js';
import { warn } from './warn.js';

/** Prints the rows or the refusal, and sets the exit status. In JSON, `heading` goes before the rows. */
export function printOutcome(outcome: ReadOutcome, json: boolean, heading: JsonObject = {}): void {
  if (outcome.kind !== 'rows')
    process.exitCode =
      outcome.kind === 'error' && outcome.fault === 'connection' ? COULD_NOT_RUN : BLOCKED_OR_FAILED;
  if (json) printJson(outcome, heading);
  else printText(outcome);
}

function printJson(outcome: ReadOutcome, heading: JsonObject): void {
  const body =
    outcome.kind === 'rows'
      ? { ...heading, ...resultJson(outcome.result, 'compact'), ...filteredJson(outcome.query) }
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
