// The guard in front of a host's own SQL tool.
import { z } from 'zod';
import { tablesNamedIn } from '../audit/recorded-reader.js';
import { messageOf } from '../common/setup-error.js';
import { EngineError } from '../engines/engine-error.js';
import type { CheckedQuery, Finding } from '../guard/verdict.js';
import type { Access } from '../policy/access.js';
import type { Remaining } from '../reads/budget.js';
import { foreignConnectionViolations } from '../reads/foreign-connection.js';
import { scrubbedMessage } from '../reads/scrub.js';
import { fullName } from '../sql/catalog.js';
import { defineTool, refuse } from './define-tool.js';
import { blockedRead, budgetRefusal, failedRead } from './reads/budgeted-read.js';
import { noticesJson, noticesText } from './reads/findings-text.js';
import type { ReadContext } from './reads/read-context.js';
import { filteredJson } from './reads/result-json.js';
import { alreadyRecorded } from './record-refusal.js';
import type { Tool, ToolContext, ToolResult } from './tool.js';

/** A tool of your own that runs a query on the gateway's database, or on a replica of it. */
export interface SqlTool {
  readonly name: string;
  readonly description: string;
  /** `sql` is printed from the checked query, and is never the model's text. Return text or JSON for the model. */
  run(sql: string, context: ToolContext): unknown;
}

const sqlInput = z.object({ sql: z.string() });

export function guardedTool(host: SqlTool, { reader, log, budget, caller }: ReadContext): Tool {
  return defineTool({
    name: host.name,
    description: host.description,
    readOnly: false,
    input: sqlInput,
    async run({ sql }, context) {
      const spent = await budgetRefusal(budget);
      if (spent) return spent;
      // This reads the schema afresh, in which a new column may have brought a table under a rule.
      const access = await reader.access(caller);
      const inspection = await reader.inspect({ sql, caller, signal: context.signal });
      const { query, engineError } = inspection;
      const tables = query ? query.tables.map(fullName) : tablesNamedIn(sql, reader, caller);
      const asked = { caller, tool: host.name, sql, tables, findings: inspection };
      const afterARetry = async (): Promise<Remaining> =>
        budget.told((await budget.charge({ retries: 1 })).remaining, context.overMcp);
      const failed = async (message: string): Promise<ToolResult> => {
        await log({
          ...asked,
          refusal: { kind: 'error', code: 'query-failed', message: null },
        });
        return alreadyRecorded(failedRead('query-failed', message, await afterARetry()));
      };
      const blocked = async (violations: readonly Finding[]): Promise<ToolResult> => {
        const refusal = { kind: 'blocked', code: 'internal-error', message: null, ...violations[0] } as const;
        await log({ ...asked, findings: { ...inspection, violations }, refusal });
        return alreadyRecorded(blockedRead(violations, await afterARetry()));
      };
      if (!query) return engineError === null ? blocked(inspection.violations) : failed(engineError);
      const unfit = foreignConnectionViolations(query, 'Use run_query.');
      if (unfit.length > 0) return blocked(unfit);
      const unchecked = uncheckable(query, access);
      if (unchecked.length > 0) return blocked(unchecked);

      let output: unknown;
      try {
        output = await host.run(query.sql, context);
      } catch (error) {
        if (context.signal?.aborted) return refuse('error', 'cancelled', 'The query was cancelled.');
        return failed(scrubbedMessage(new EngineError('runtime', messageOf(error)), access));
      }
      const rowCount = Array.isArray(output) ? output.length : null;
      await log({ ...asked, rowCount });
      await budget.charge({ costUsd: inspection.plan?.costUsd ?? 0 });
      const text = typeof output === 'string' ? output : JSON.stringify(output ?? null, exact);
      const filtered = filteredJson(query);
      const heading = query.filtered.length > 0 ? `${JSON.stringify(filtered)}\n` : '';
      return {
        text: noticesText(inspection) + heading + text,
        data: {
          output: text,
          row_count: rowCount,
          ...filtered,
          ...noticesJson(inspection),
        },
        ...(query.relativeTime !== null && { relativeTime: query.relativeTime }),
      };
    },
  });
}

const exact = (_key: string, value: unknown): unknown => (typeof value === 'bigint' ? String(value) : value);

/** The gateway cannot read the host's rows, so a query whose rows a rule could withhold is not run. */
function uncheckable({ tables }: CheckedQuery, access: Access): Finding[] {
  return access
    .rulesFor(tables)
    .filter((rule) => rule.result_check && rule.enforcement === 'block')
    .map(({ name }) => ({
      code: 'result-check',
      rule: name,
      message: `Rule '${name}' checks this query's rows, which this tool cannot do. Use run_query.`,
    }));
}
