// Pass 1 for one row. Nothing here runs a query.

import { messageOf } from '../../common/setup-error.js';
import type { Contract } from '../../contract/contract.js';
import { EngineError } from '../../engines/engine-error.js';
import type { CheckedQuery, Finding } from '../../guard/verdict.js';
import { MetricRefusal, type MetricRequest } from '../../metrics/index.js';
import { type Caller, callerOf } from '../../policy/caller.js';
import type { Inspection, ReadRequest } from '../../reads/read-outcome.js';
import type { Query } from '../../sql/syntax/tree.js';
import type { Example } from '../corpus/example.js';
import { exampleCaller } from '../corpus/example-caller.js';
import type { Target } from '../target.js';

type TextRequest = ReadRequest & { readonly sql: string };

export type ValidationStatus = 'valid' | 'violation' | 'unverified' | 'unchecked';

export interface Judgement {
  readonly status: ValidationStatus;
  readonly reasons: readonly string[];
  readonly warnings: readonly string[];
  /** The guard understood the query. */
  readonly contractChecked: boolean;
  /** The database had its say. */
  readonly engineChecked: boolean;
}

/** A guard, with the database that stands behind it, if there is one. */
export interface Inspector {
  readonly contract: Contract;
  inspect(request: ReadRequest): Promise<Inspection>;
  /** It rejects with a `MetricRefusal`. */
  compile(request: MetricRequest, caller: Caller): Promise<Query>;
  readonly planner: Pick<Target, 'engine' | 'timeoutMs'> | null;
}

const UNPARSEABLE = ['parse-error', 'unsupported-syntax'];
const SLIPS = ['parse-error', 'unknown-column', 'invalid-request', 'unknown-metric', 'unknown-dimension'];
const UNANSWERED = ['connection', 'timeout', 'cancelled', 'conflict', 'busy'];

const messages = (findings: readonly Finding[]): string[] => findings.map(({ message }) => message);

const unchecked = (...reasons: string[]): Judgement => ({
  status: 'unchecked',
  reasons,
  warnings: [],
  contractChecked: false,
  engineChecked: false,
});

export async function judgeExample(
  { contract, inspect, compile, planner }: Inspector,
  example: Example,
): Promise<Judgement & { readonly query?: CheckedQuery | null }> {
  try {
    const caller = callerOf(contract, exampleCaller(example));
    const sql = example.request ? await compile(example.request, caller) : example.sql;
    const { query, violations, warnings, engineError, engineChecked } = await inspect({ sql, caller });
    if (example.expect_blocked) return judgeRefusal(example.expect_blocked, violations, engineChecked);
    const unparsed = violations.find(({ code }) => UNPARSEABLE.includes(code));
    if (unparsed && typeof sql === 'string')
      return await planUnparsed(planner, { sql, caller }, unparsed.message);
    // The guard answers for the engine, from the live catalog, where a table has blocked columns.
    const failedSchema =
      planner !== null && !query && violations.every(({ code }) => code === 'unknown-column');
    return {
      query,
      status: query ? 'valid' : 'violation',
      reasons: engineError === null ? messages(violations) : [rejected(engineError)],
      warnings: messages(warnings),
      contractChecked: true,
      engineChecked: engineChecked || failedSchema,
    };
  } catch (error) {
    if (!(error instanceof MetricRefusal)) return unchecked(messageOf(error));
    if (example.expect_blocked) return judgeRefusal(example.expect_blocked, [error], false);
    return {
      status: 'violation',
      reasons: [error.message],
      warnings: [],
      contractChecked: true,
      engineChecked: false,
    };
  }
}

/** A slip in the example's own text is refused too, and would prove nothing about the contract. */
function judgeRefusal(
  expected: Exclude<Example['expect_blocked'], false>,
  violations: readonly { readonly code: string; readonly message: string }[],
  engineChecked: boolean,
): Judgement {
  const codes = [...new Set(violations.map(({ code }) => code))];
  const isMet = codes.some((code) => (expected === true ? !SLIPS.includes(code) : code === expected));
  const wanted = expected === true ? 'by the contract' : `as ${expected}`;
  const reason =
    codes.length === 0
      ? 'It should be refused, and the guard allows it.'
      : `It should be refused ${wanted}, and is refused as ${codes.join(', ')}: ${violations[0]?.message}`;
  return {
    status: isMet ? 'valid' : 'violation',
    reasons: isMet ? [] : [reason],
    warnings: [],
    contractChecked: true,
    engineChecked,
  };
}

/** Later lines repeat the query as the guard printed it, which its author would not recognise. */
const rejected = (message: string): string => `The database rejects it: ${message.split('\n', 1)[0]}`;

/** `Engine.plan` takes one query only, in a read-only transaction, and never analyses. */
async function planUnparsed(
  planner: Inspector['planner'],
  { sql, caller }: TextRequest,
  cause: string,
): Promise<Judgement> {
  if (!planner) return unchecked(cause);
  if (planner.engine.dialect === 'mysql')
    return unchecked(cause, "It was not planned, since MySQL's EXPLAIN can run subqueries.");
  const text = sql.trim().replace(/;$/, '');
  if (text.includes(';'))
    return unchecked(cause, 'It was not planned, since it may hold several statements.');
  const planned = { contractChecked: false, engineChecked: true };
  try {
    await planner.engine.plan(text, { timeoutMs: planner.timeoutMs, principal: caller.principal });
    const warning = `The database accepts it, but the guard cannot read it, and would refuse it. ${cause}`;
    return { ...planned, status: 'unverified', reasons: [], warnings: [warning] };
  } catch (error) {
    if (!(error instanceof EngineError) || UNANSWERED.includes(error.fault)) throw error;
    return { ...planned, status: 'violation', reasons: [cause, rejected(error.message)], warnings: [] };
  }
}
