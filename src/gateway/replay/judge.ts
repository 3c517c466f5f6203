import type { CallLog, RecordedRefusal } from '../../audit/call-log.js';
import { recordedReader } from '../../audit/recorded-reader.js';
import { systemClock } from '../../common/clock.js';
import type { Contract } from '../../contract/contract.js';
import { type Caller, CallerError, callerOf } from '../../policy/caller.js';
import { Budget } from '../../reads/budget.js';
import type { BudgetStore } from '../../reads/budget-store.js';
import type { Reader } from '../../reads/reader.js';
import { parse } from '../../sql/syntax/parse.js';
import { SqlSyntaxError } from '../../sql/syntax/syntax-error.js';
import type { Query } from '../../sql/syntax/tree.js';
import { metricQueryTools } from '../../tools/metrics/metric-query-tools.js';
import { previewTableTool } from '../../tools/reads/preview-table.js';
import type { ReadContext } from '../../tools/reads/read-context.js';
import type { SemanticLayer } from '../../tools/semantic/semantic-layer.js';
import type { Cause, Recorded, RecordedQuery } from './recorded-query.js';

export interface Court {
  readonly layer: SemanticLayer;
  /** It runs nothing. */
  readonly reader: Reader;
  readonly budgets: BudgetStore;
}

/** Why the contract would refuse the call, or null. It goes through the tool that took it, where that writes the SQL. */
export async function judge(
  court: Court,
  { query, isBuilt, refusal: before }: Recorded,
): Promise<Cause | null> {
  const { layer, budgets: store } = court;
  const { contract } = layer;
  let caller: Caller;
  try {
    caller = callerUnder(contract, query);
  } catch (error) {
    if (!(error instanceof CallerError)) throw error;
    return { code: 'caller-invalid', rule: null, message: error.message };
  }
  if (before?.code === 'result-check' && keepsResultCheck(court.reader, caller, before.rule)) return before;

  const refusals: RecordedRefusal[] = [];
  const log: CallLog = async ({ refusal }) => void (refusal && refusals.push(refusal));
  const reader = recordedReader(court.reader, log);
  if (query.sql !== null) await reader.run({ sql: isBuilt ? treeOf(query.sql, reader) : query.sql, caller });
  else {
    // With no limits, a budget never touches its store.
    const unlimited = { ...contract, resources: null, temporal: null };
    const budget = new Budget({ contract: unlimited, store, key: '', clock: systemClock, idleSeconds: 1 });
    const context: ReadContext = { reader, log, layer, caller, budget, rowFormat: 'compact' };
    const tool = [previewTableTool(context), ...metricQueryTools(context)].find(
      ({ name }) => name === query.tool,
    );
    if (!tool) return before;
    const { refusal, text } = await tool.call(query.request);
    if (refusal) refusals.push({ ...refusal, message: text });
  }
  const [first] = refusals;
  return first ? { code: first.code, rule: first.rule ?? null, message: first.message } : null;
}

/** As with a token, an attribute that the contract no longer declares is ignored. */
function callerUnder(contract: Contract, { attributes, ...claims }: RecordedQuery): Caller {
  const declared = Object.entries(attributes).filter(([name]) =>
    Object.hasOwn(contract.callers?.attributes ?? {}, name),
  );
  return callerOf(contract, { ...claims, attributes: Object.fromEntries(declared) });
}

/** Only rows could say otherwise. The first release did not record the rule's name. */
function keepsResultCheck(reader: Reader, caller: Caller, name: string | null): boolean {
  return reader
    .cachedAccess(caller)
    .rules.some(
      (rule) => rule.result_check && rule.enforcement === 'block' && (name ?? rule.name) === rule.name,
    );
}

function treeOf(sql: string, { dialect }: Reader): string | Query {
  try {
    return parse(sql, dialect);
  } catch (error) {
    if (error instanceof SqlSyntaxError) return sql;
    throw error;
  }
}
