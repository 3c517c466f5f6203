import { z } from 'zod';
import { uniqueBy } from '../../common/collections.js';
import type { JsonObject } from '../../common/json.js';
import type { Finding } from '../../guard/verdict.js';
import { fullName } from '../../sql/catalog.js';
import { defineTool } from '../define-tool.js';
import { budgetRefusal, type ChargedRows, runCharged } from '../reads/budgeted-read.js';
import { noticesJson, noticesText } from '../reads/findings-text.js';
import type { ReadContext } from '../reads/read-context.js';
import { filteredJson } from '../reads/result-json.js';
import type { Tool, ToolResult } from '../tool.js';
import { originOf, underBudget } from './compiling.js';
import { explain, type Read } from './explain.js';
import { groupItems, names, optionalText, SHOWN, timeRange } from './request-schema.js';

const period = timeRange.refine(
  ({ start, end }) => start !== null || end !== null,
  'Give a start and an end.',
);

const input = z.strictObject({
  metric: z.string().trim(),
  before: period,
  after: period,
  by: groupItems,
  where: optionalText,
  via: names,
  time_zone: optionalText,
});

const shown = {
  type: 'object',
  properties: {
    metric: SHOWN.text,
    before: SHOWN.range,
    after: SHOWN.range,
    by: SHOWN.names,
    where: SHOWN.text,
    via: SHOWN.names,
  },
  required: ['metric', 'before', 'after'],
};

class ReadRefused extends Error {
  constructor(readonly result: ToolResult) {
    super(result.text);
  }
}

export function explainChangeTool(context: ReadContext): Tool {
  return defineTool({
    name: 'explain_change',
    description:
      "Split a metric's change between two periods among its drivers. `by` gives the groups that moved most.",
    readOnly: false,
    input,
    shown,
    run(request, call) {
      const origin = originOf('explain_change', request);
      return underBudget(context, origin, call, async (standpoint) => {
        const reads: ChargedRows[] = [];
        const read: Read = async (sql) => {
          const spent = reads.length > 0 && (await budgetRefusal(context.budget));
          const { rows, refusal } = spent
            ? { rows: null, refusal: spent }
            : await runCharged(context, { sql, origin }, call);
          if (!rows) throw new ReadRefused(refusal);
          reads.push(rows);
          return rows.result;
        };
        try {
          return replyOf(await explain(request, { layer: context.layer, standpoint, read }), reads);
        } catch (error) {
          if (error instanceof ReadRefused) return error.result;
          throw error;
        }
      });
    },
  });
}

/** With what any of the queries had to tell, once. */
function replyOf(explained: JsonObject, reads: readonly ChargedRows[]): ToolResult {
  const once = (findings: readonly Finding[]): Finding[] => uniqueBy(findings, ({ message }) => message);
  const findings = {
    violations: [],
    warnings: once(reads.flatMap(({ warnings }) => warnings)),
    logMessages: once(reads.flatMap(({ logMessages }) => logMessages)),
  };
  const filtered = uniqueBy(
    reads.flatMap(({ query }) => query.filtered),
    fullName,
  );
  const relativeTime = reads.find(({ query }) => query.relativeTime)?.query.relativeTime;
  const reply = {
    ...explained,
    ...filteredJson({ filtered }),
    session: { remaining: reads.at(-1)?.remaining ?? {} },
  };
  return {
    text: noticesText(findings) + JSON.stringify(reply),
    data: { ...reply, ...noticesJson(findings) },
    ...(relativeTime && { relativeTime }),
  };
}
