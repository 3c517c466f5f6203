import { defineTool } from '../define-tool.js';
import { rowsReply, runCharged } from '../reads/budgeted-read.js';
import { rowLayout } from '../reads/query-tools.js';
import type { ReadContext } from '../reads/read-context.js';
import { withColumnNames } from '../reads/result-json.js';
import type { Tool } from '../tool.js';
import { compiledJson, originOf, underBudget } from './compiling.js';
import { metricRequest, SHOWN } from './request-schema.js';

const shown = {
  type: 'object',
  properties: {
    metrics: SHOWN.names,
    group_by: { ...SHOWN.names, description: 'Dimensions. A time takes a grain: metric_time__month' },
    where: { ...SHOWN.text, description: 'A SQL condition on dimensions' },
    time_range: { ...SHOWN.range, description: 'Inclusive ISO dates' },
    order_by: { ...SHOWN.names, description: '-name descends' },
    limit: { type: 'integer' },
    via: { ...SHOWN.names, description: 'Tables that choose among join paths' },
    time_zone: SHOWN.text,
  },
  required: ['metrics'],
};

export function queryMetricsTool(context: ReadContext): Tool {
  return defineTool({
    name: 'query_metrics',
    description: `Compute defined metrics; the gateway writes the SQL. Prefer this to run_query.${rowLayout(context)}`,
    readOnly: false,
    input: metricRequest,
    shown,
    run(request, call) {
      const origin = originOf('query_metrics', request);
      return underBudget(context, origin, call, async (standpoint) => {
        const compiled = context.layer.compiler.compile(request, standpoint);
        const read = await runCharged(context, { sql: compiled.query, origin }, call);
        if (!read.rows) return read.refusal;
        const result = withColumnNames(read.rows.result, compiled.columns);
        return rowsReply(
          context,
          { ...read.rows, result },
          { heading: compiledJson(compiled), advice: NARROW },
        );
      });
    },
  });
}

const NARROW = 'Narrow it with where or time_range, take a coarser grain, or give order_by and a limit.';
