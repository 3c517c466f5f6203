import { isPlainObject, type Json, type JsonObject } from '../../common/json.js';
import type { FieldView } from '../../writes/review/review-view.js';
import { showValue } from '../../writes/values/show-value.js';

export const labelled = (label: string, text: string | null | false | undefined): string[] =>
  text ? [`${label.padEnd(11)} ${text}`] : [];

/** Such as `(id = 2)`, or nothing. */
export function keyText(key: JsonObject | null): string {
  const pairs = Object.entries(key ?? {}).map(([name, value]) => `${name} = ${showValue(value)}`);
  return pairs.length > 0 ? `(${pairs.join(', ')})` : '';
}

/** Such as `main.customers (id = 2) "Ana Silva"`. */
export const rowText = (row: { table: string; key: JsonObject | null; label?: string | null }): string =>
  [row.table, keyText(row.key), row.label && showValue(row.label)].filter(Boolean).join(' ');

export function fieldValue({ relative }: FieldView, value: Json, label?: string | null): string {
  if (relative && isPlainObject(value) && 'add' in value) {
    const addend = value.add as Json;
    return `add ${typeof addend === 'string' ? addend : showValue(addend)}`;
  }
  return label ? `${showValue(value)} (${showValue(label)})` : showValue(value);
}

/** The bar keeps a query's own lines from passing for lines of the card. */
export const quotedSql = (sql: string): string[] =>
  sql
    .trim()
    .split(/\r?\n/)
    .map((line) => `    | ${line.replaceAll('\t', '  ')}`);
