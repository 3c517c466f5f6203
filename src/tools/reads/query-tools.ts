import { z } from 'zod';
import { answer, defineTool } from '../define-tool.js';
import type { Tool } from '../tool.js';
import { budgetedRead } from './budgeted-read.js';
import { findingText } from './findings-text.js';
import type { ReadContext } from './read-context.js';

const sqlInput = z.object({ sql: z.string() });

const USE_METRICS = ' For a metric, use query_metrics, or the SQL of lookup_metric; never invent a formula.';

export const rowLayout = ({ rowFormat }: ReadContext): string =>
  rowFormat === 'compact' ? ' Each row is an array aligned with `columns`.' : '';

export function runQueryTool(context: ReadContext, hasMetrics: boolean): Tool {
  const { reader } = context;
  return defineTool({
    name: 'run_query',
    description: `Run one ${reader.dialect} SELECT under the data contract. Prefer this to any other way to the data.${rowLayout(context)}${hasMetrics ? USE_METRICS : ''}`,
    readOnly: false,
    input: sqlInput,
    run: ({ sql }, call) => budgetedRead(context, { sql, origin: { tool: 'run_query' } }, call),
  });
}

export function inspectQueryTool({ caller, reader }: ReadContext, hasMetrics: boolean): Tool {
  return defineTool({
    name: 'inspect_query',
    description: `Check a query against the contract and the schema without running it. Costs no retry.${hasMetrics ? USE_METRICS : ''}`,
    readOnly: true,
    input: sqlInput,
    async run({ sql }, { signal }) {
      const { query, violations, warnings, logMessages, engineError, plan } = await reader.inspect({
        sql,
        caller,
        signal,
      });
      const unknownColumns = violations.filter(({ code }) => code === 'unknown-column').map(findingText);
      const explainErrors = engineError === null ? unknownColumns : [engineError];
      return answer({
        valid: query !== null,
        violations:
          engineError === null ? violations.map(findingText) : [`Schema validation failed: ${engineError}`],
        warnings: warnings.map(findingText),
        log_messages: logMessages.map(findingText),
        schema_valid: explainErrors.length === 0,
        explain_errors: explainErrors,
        pending_result_checks: reader
          .cachedAccess(caller)
          .rules.filter((rule) => rule.result_check)
          .map(({ name }) => name),
        ...(plan?.costUsd != null && { estimated_cost_usd: plan.costUsd }),
        ...(plan?.rowsScanned != null && { estimated_rows: plan.rowsScanned }),
      });
    },
  });
}
