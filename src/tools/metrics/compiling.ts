import { whenSet } from '../../common/collections.js';
import type { JsonObject } from '../../common/json.js';
import { type CompiledMetrics, MetricRefusal, type Standpoint } from '../../metrics/index.js';
import { refuse } from '../define-tool.js';
import { budgetRefusal, remainingLine } from '../reads/budgeted-read.js';
import type { ReadContext } from '../reads/read-context.js';
import { alreadyRecorded } from '../record-refusal.js';
import type { ToolContext, ToolResult } from '../tool.js';

/** A call of a metric tool, as the audit log keeps it beside the SQL. */
export interface MetricOrigin {
  readonly tool: string;
  readonly request: string;
}

export const originOf = (tool: string, request: object): MetricOrigin => ({
  tool,
  request: JSON.stringify(request, (_, value) => (value === null || value?.length === 0 ? undefined : value)),
});

export async function standpointOf({
  reader,
  caller,
}: Pick<ReadContext, 'reader' | 'caller'>): Promise<Standpoint> {
  const catalog = await reader.catalog();
  return { catalog, access: reader.cachedAccess(caller) };
}

export function refusalOf({ code, message, choices }: MetricRefusal, tool: string, more = ''): ToolResult {
  return refuse('blocked', code, `BLOCKED — ${tool}: ${message}${more}`, whenSet({ choices }));
}

/** Runs `work` if any budget is left. A request that does not compile is recorded and charged like a blocked query. */
export async function underBudget(
  context: ReadContext,
  origin: MetricOrigin,
  { overMcp }: ToolContext,
  work: (standpoint: Standpoint) => Promise<ToolResult>,
): Promise<ToolResult> {
  const { budget, caller, log } = context;
  try {
    return (await budgetRefusal(budget)) ?? (await work(await standpointOf(context)));
  } catch (error) {
    if (!(error instanceof MetricRefusal)) throw error;
    await log({ ...origin, caller, refusal: { kind: 'blocked', code: error.code, message: error.message } });
    const { remaining } = await budget.charge({ retries: 1 });
    return alreadyRecorded(refusalOf(error, origin.tool, remainingLine(budget.told(remaining, overMcp))));
  }
}

/** How to read the rows. */
export function compiledJson({ timeZone, timeRange, notes }: CompiledMetrics): JsonObject {
  return { time_zone: timeZone, ...(timeRange && { time_range: { ...timeRange } }), ...whenSet({ notes }) };
}
