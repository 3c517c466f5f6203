import type { Json } from '../common/json.js';
import { table } from './terminal.js';

function cellText(value: Json): string {
  if (value === null) return 'NULL';
  return typeof value === 'string' ? value : JSON.stringify(value);
}

export function resultTable(columns: readonly string[], rows: readonly (readonly Json[])[]): string {
  return table(
    columns,
    rows.map((row) => row.map(cellText)),
  );
}
