export { MetricCompiler } from './compiler.js';
export { METRIC_LIMITS } from './limits.js';
export { METRIC_REFUSAL_CODES, MetricRefusal, type MetricRefusalCode } from './refusal.js';
export type {
  CompiledMetrics,
  DimensionsRequest,
  GroupByItem,
  ListedDimension,
  MetricRequest,
  OrderByItem,
  Standpoint,
  TimeRange,
} from './request.js';
