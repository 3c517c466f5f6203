import type { Json } from '../../common/json.js';
import type { CheckedQuery } from '../../guard/verdict.js';
import type { Caller } from '../../policy/caller.js';
import type { Budget } from '../../reads/budget.js';
import { isBlameless } from '../../reads/error-code.js';
import type { ReadOutcome, ReadRequest } from '../../reads/read-outcome.js';
import type { Reader } from '../../reads/reader.js';
import type { Query } from '../../sql/syntax/tree.js';
import { showBriefly } from '../values/show-value.js';
import { WriteRefusal } from '../write-refusal.js';

/** Runs governed reads as the proposer. */
export interface EvidenceReader {
  readonly reader: Reader;
  readonly caller: Caller;
  readonly tool: string;
  readonly signal: AbortSignal | undefined;
  /** Absent for a source, whose query is the contract's own. */
  readonly budget?: Budget | undefined;
}

export interface EvidenceRow {
  readonly query: CheckedQuery;
  readonly columns: readonly string[];
  readonly row: readonly Json[];
}

/** `what` names the query at the start of a sentence, and `role` starts the code of its refusal. */
export async function governedRead(
  { reader, caller, tool, signal, budget }: EvidenceReader,
  request: Pick<ReadRequest, 'sql' | 'maxRows' | 'caps'>,
  what: string,
  role: 'evidence' | 'query',
): Promise<ReadOutcome & { readonly kind: 'rows' }> {
  const exceeded = (await budget?.state())?.exceeded;
  if (exceeded) throw new WriteRefusal('blocked', 'budget-exceeded', `Session limit exceeded: ${exceeded}`);
  const outcome = await reader.run({ ...request, caller, origin: { tool }, signal });
  if (outcome.kind !== 'error' || !isBlameless(outcome.fault))
    await budget?.charge(outcome.kind === 'rows' ? { costUsd: outcome.plan?.costUsd ?? 0 } : { retries: 1 });
  if (outcome.kind === 'rows') return outcome;
  if (outcome.kind === 'error')
    throw new WriteRefusal('error', `${role}-failed`, `${what} failed: ${outcome.message}`);
  const violations = outcome.violations.map(({ code, message, rule }) => ({
    code,
    message,
    ...(rule !== undefined && { rule }),
  }));
  const why = violations.map(({ message }) => message).join(' ');
  throw new WriteRefusal('blocked', `${role}-blocked`, `${what} was refused: ${why}`, { violations });
}

export function notOneRow(what: string, found: 'no row' | 'several rows' | 'too much data'): WriteRefusal {
  return new WriteRefusal(
    'blocked',
    'evidence-not-one-row',
    `${what} found ${found}, and must find exactly one row.`,
  );
}

export async function readOneRow(
  evidence: EvidenceReader,
  sql: string | Query,
  what: string,
): Promise<EvidenceRow> {
  const outcome = await governedRead(evidence, { sql, maxRows: 2 }, what, 'evidence');
  const { columns, rows, cutBy } = outcome.result;
  const [row, another] = rows;
  if (!row || another || cutBy)
    throw notOneRow(what, cutBy === 'bytes' ? 'too much data' : row ? 'several rows' : 'no row');
  return { query: outcome.query, columns: columns.map(({ name }) => name), row };
}

export function mismatch(field: string, proposed: Json, stored: Json, column: string): WriteRefusal {
  return new WriteRefusal(
    'blocked',
    'evidence-mismatch',
    `${field} is proposed as ${showBriefly(proposed)}, but ${column} holds ${showBriefly(stored)}. Propose the stored value, or look at the right row.`,
    { field, proposed, stored, column },
  );
}
