import type { ReadContext } from '../reads/read-context.js';
import type { Tool } from '../tool.js';
import { explainChangeTool } from './explain-change.js';
import { listDimensionsTool } from './list-dimensions.js';
import { queryMetricsTool } from './query-metrics.js';

export function metricQueryTools(context: ReadContext): Tool[] {
  return [queryMetricsTool(context), listDimensionsTool(context), explainChangeTool(context)];
}
