// An example with no `sql` may hold the arguments of `query_metrics` instead.
import { type Cursor, toJson, type YamlNode } from '../../common/yaml/index.js';
import type { MetricRequest } from '../../metrics/index.js';
import { metricRequest, readMetricRequest } from '../../tools/metrics/request-schema.js';

export const REQUEST_KEYS: readonly string[] = Object.keys(metricRequest.shape);

export function isRequest(node: YamlNode): boolean {
  const keys = node.kind === 'map' ? [...node.entries.keys()].map((key) => key.toLowerCase()) : [];
  return !keys.includes('sql') && (keys.includes('metrics') || keys.includes('group_by'));
}

export function readRequest(given: readonly (readonly [string, YamlNode])[], at: Cursor): MetricRequest {
  const read = readMetricRequest(
    Object.fromEntries(given.map(([key, value]) => [key.toLowerCase(), toJson(value)])),
  );
  for (const { message, path } of read.error?.issues ?? [])
    at.fault(
      `${message}.`,
      'Write it as query_metrics takes it.',
      ...path.map((step) => (typeof step === 'number' ? step : String(step))),
    );
  return read.data ?? { metrics: [] };
}
