import type { Tool } from '../tool.js';
import { describeTableTool } from './describe-table.js';
import { listTablesTool } from './list-tables.js';
import { previewTableTool } from './preview-table.js';
import { inspectQueryTool, runQueryTool } from './query-tools.js';
import type { ReadContext } from './read-context.js';

export function readTools(context: ReadContext, hasMetrics: boolean): Tool[] {
  return [
    listTablesTool(context),
    describeTableTool(context),
    previewTableTool(context),
    inspectQueryTool(context, hasMetrics),
    runQueryTool(context, hasMetrics),
  ];
}
