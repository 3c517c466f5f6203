import { MetricRefusal } from './refusal.js';
import type { MetricRequest } from './request.js';

export const METRIC_LIMITS = {
  metrics: 50,
  groupBy: 20,
  via: 20,
  nameLength: 300,
  whereLength: 65_536,
  /** Metrics under those of the request, counted each time that one is used. */
  parts: 500,
  /** Combinations of the values of switches. */
  settings: 50,
  /** Nodes of the compiled tree. */
  nodes: 100_000,
  /** Rows of a calendar that is made in the query. */
  periods: 1_000_000,
} as const;

export const tooLarge = (what: string): MetricRefusal =>
  new MetricRefusal('request-too-large', `${what} Ask for less at a time.`);

function checkCount(items: ArrayLike<unknown> | null | undefined, most: number, what: string): void {
  if (items && items.length > most)
    throw tooLarge(`The request has ${items.length} ${what}, and the limit is ${most}.`);
}

export function checkLimits({ metrics, group_by, order_by, via, where }: MetricRequest): void {
  checkCount(metrics, METRIC_LIMITS.metrics, 'metrics');
  checkCount(group_by, METRIC_LIMITS.groupBy, 'dimensions in group_by');
  checkCount(order_by, METRIC_LIMITS.metrics + METRIC_LIMITS.groupBy, 'names in order_by');
  checkCount(via, METRIC_LIMITS.via, 'tables in via');
  checkCount(where, METRIC_LIMITS.whereLength, 'characters in where');
  for (const item of [metrics, group_by ?? [], order_by ?? [], via ?? []].flat())
    checkCount(
      typeof item === 'string' ? item : item.name,
      METRIC_LIMITS.nameLength,
      'characters in one name',
    );
}
