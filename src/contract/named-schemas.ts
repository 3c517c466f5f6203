import { splitColumn } from './access-section.js';
import type { Contract } from './contract.js';

/** What qualifies a name. Some are aliases, and a schema of that name is then sought in vain. */
const QUALIFIER = /((?:(?:\w+|"[^"]+")\.)+)(?=[\w"])/g;

/** Every schema that the contract's tables, or those that its policies look at, could be in. */
export function namedSchemas({
  semantic,
  access: { rows = [], shared = [], masks = [] } = {},
}: Contract): string[] {
  const columns = [
    ...masks.map(({ column }) => column),
    ...rows.flatMap(({ through = {} }) => Object.values(through)),
  ];
  const tables = [
    ...shared,
    ...rows.map(({ table }) => table),
    ...semantic.rules.flatMap(({ table }) => (table?.includes('.') ? table : [])),
    ...columns.map((column) => splitColumn(column).table),
  ];
  const fragments = [
    ...rows.flatMap(({ where }) => where ?? []),
    ...masks.flatMap(({ mask }) => (typeof mask === 'string' ? [] : mask.sql)),
  ];
  const inSql = fragments.flatMap((sql) => [...sql.matchAll(QUALIFIER)]);
  return [
    ...new Set([
      ...semantic.allowed_tables.map(({ schema }) => schema),
      ...tables.map((table) => splitColumn(table).table),
      ...inSql.map(([, path = '']) => path.slice(0, -1).replaceAll('"', '')),
    ]),
  ];
}
