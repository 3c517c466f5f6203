import { asTerm, splitTopLevel, topLevel } from '../sql-text.js';
import { Untranslatable } from './formula.js';

const AGGREGATES = new Map<string, (value: string) => string>([
  ['sum', (value) => `SUM(${value})`],
  ['count', (value) => `COUNT(${value})`],
  ['count_distinct', (value) => `COUNT(DISTINCT ${value})`],
  ['count_distinct_approx', (value) => `COUNT(DISTINCT ${value})`],
  ['avg', (value) => `AVG(${value})`],
  ['average', (value) => `AVG(${value})`],
  ['min', (value) => `MIN(${value})`],
  ['max', (value) => `MAX(${value})`],
  ['median', (value) => `PERCENTILE_CONT(0.5) WITHIN GROUP (ORDER BY ${value})`],
  ['sum_boolean', (value) => `SUM(CASE WHEN ${value} THEN 1 ELSE 0 END)`],
]);

export const isAggregation = (kind: string): boolean => AGGREGATES.has(kind);

export const allOf = (conditions: readonly string[]): string =>
  conditions
    .map((each) => (conditions.length > 1 && /\bor\b/i.test(topLevel(each)) ? asTerm(each) : each))
    .join(' AND ');

/** CASE and not FILTER, which MySQL, BigQuery and Snowflake lack. */
export const onlyWhere = (conditions: readonly string[], value: string): string =>
  conditions.length === 0 ? value : `CASE WHEN ${allOf(conditions)} THEN ${value === '*' ? 1 : value} END`;

/** Aggregates `value` over the rows that meet every condition. */
export function aggregate(kind: string, value: string, conditions: readonly string[]): string {
  const write = AGGREGATES.get(kind);
  if (!write) throw new Untranslatable(`the aggregation "${kind}" is not known`);
  if (value === '') throw new Untranslatable('it has no SQL to aggregate');
  return write(onlyWhere(conditions, value));
}

/** The kind and the argument, if `sql` is one call of a plain aggregate. */
export function asAggregateCall(sql: string): { readonly kind: string; readonly value: string } | null {
  const [, name, distinct, value] =
    /^(sum|count|avg|min|max)\s*\(\s*(distinct\s)?([\s\S]*)\)$/i.exec(sql) ?? [];
  if (!name || !value || !/^\w+\s*\(_*\)$/.test(topLevel(sql)) || splitTopLevel(value, /,/g).length > 1)
    return null;
  const kind = name.toLowerCase() + (distinct ? '_distinct' : '');
  return isAggregation(kind) ? { kind, value: value.trim() } : null;
}
