import type { Json } from '../../common/json.js';
import { ExactNumber } from '../../common/yaml/exact-number.js';
import type { ResultCheck, Rule } from '../../contract/contract.js';
import { Report } from '../report.js';
import type { Findings } from '../verdict.js';

export interface FetchedResult {
  /** `numeric`: the column's text values are numbers. */
  readonly columns: readonly { readonly name: string; readonly numeric: boolean }[];
  readonly rows: readonly (readonly Json[])[];
  /** The query had more rows than these. */
  readonly cut: boolean;
}

/** Reports each rule's first failure. A message never quotes a value, since the rows are then withheld. */
export function checkResult(rules: readonly Rule[], result: FetchedResult): Findings {
  const report = new Report(null);
  for (const rule of rules) {
    const check = rule.result_check;
    const failure = check && (countFailure(check, result) ?? valueFailure(check, result));
    if (failure) report.breach(rule, 'result-check', `Rule '${rule.name}': ${failure}`, null);
  }
  return report.findings;
}

function countFailure(
  { min_rows: least, max_rows: most }: ResultCheck,
  { rows, cut }: FetchedResult,
): string | null {
  const atLeast = rows.length + (cut ? 1 : 0);
  const unknown = `the result was cut at ${rows.length} rows, so it cannot be shown to have`;
  if (least !== null && atLeast < least)
    return cut ? `${unknown} at least ${least}.` : `the result has fewer rows than the minimum of ${least}.`;
  if (most === null) return null;
  if (atLeast > most)
    return `the result has more rows than the maximum of ${most}. Narrow the query or add a LIMIT.`;
  return cut ? `${unknown} at most ${most}. Narrow the query or add a LIMIT.` : null;
}

function valueFailure(check: ResultCheck, { columns, rows }: FetchedResult): string | null {
  const { column: name, not_null: notNull, min_value: least, max_value: most } = check;
  const named = [...columns.entries()].filter(
    ([, column]) => column.name.toLowerCase() === name?.toLowerCase(),
  );
  const some = (test: (value: Json, numeric: boolean) => boolean): boolean =>
    named.some(([position, { numeric }]) => rows.some((row) => test(row[position] ?? null, numeric)));
  if (notNull && some((value) => value === null)) return `column ${name} has a null value.`;
  if (least && some((value, numeric) => isBeyond(value, numeric, least, -1)))
    return `column ${name} has a value below the minimum of ${least}.`;
  if (most && some((value, numeric) => isBeyond(value, numeric, most, 1)))
    return `column ${name} has a value above the maximum of ${most}.`;
  return null;
}

function isBeyond(value: Json, numeric: boolean, bound: ExactNumber, side: 1 | -1): boolean {
  if (typeof value !== 'number' && !(numeric && typeof value === 'string')) return false;
  const exact = ExactNumber.parse(String(value));
  return exact ? exact.compare(bound) === side : Number(value) === side * Number.POSITIVE_INFINITY;
}
