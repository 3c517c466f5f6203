// What the rules and masks that apply to a caller say of one table, by themselves.
import type { Rule } from '../../contract/contract.js';
import { ruleNamesTable } from '../../contract/contract-tables.js';
import type { TableName } from '../../sql/catalog.js';
import type { Compiled } from '../compile/compile.js';
import { withComputedColumns } from '../computed-columns.js';
import { columnNamed } from '../names.js';
import type { ColumnBlock, ColumnMask, RowFilter } from '../table-policy.js';
import type { Standpoint } from './standpoint.js';

/** A `RowFilter` without the caller's values. */
export type FilterTerm = Pick<RowFilter, 'rule' | 'column' | 'kind'>;

export interface Terms {
  readonly rules: readonly Rule[];
  readonly filters: readonly FilterTerm[];
  readonly blocks: readonly ColumnBlock[];
  readonly masks: ReadonlyMap<string, ColumnMask>;
}

export const isEnforced = ({ rule }: { readonly rule: Rule | null }): boolean =>
  rule === null || rule.enforcement === 'block';

/** A bare `required_filter` names no values, so it hides no row. */
export const hidesRows = (filter: FilterTerm): boolean => filter.kind !== 'required' && isEnforced(filter);

export const isBlockedBy = (blocks: readonly ColumnBlock[], column: string): boolean =>
  blocks.some((block) => isEnforced(block) && block.columns.has(column.toLowerCase()));

export function filterOf(rule: Rule, standpoint: Standpoint): FilterTerm | null {
  const check = rule.query_check;
  if (check?.required_filter) return { rule, column: check.required_filter, kind: 'required' };
  const column = check?.required_filter_values?.column;
  const kind = standpoint.filterKind(rule);
  return column && kind ? { rule, column, kind } : null;
}

export function termsOf(compiled: Compiled, standpoint: Standpoint, table: TableName): Terms {
  const { contract, tables } = compiled;
  const columns = tables.columnsOf(table);
  const rules = contract.semantic.rules.filter(
    (rule) => standpoint.concerns(rule) && tables.governs(rule, table),
  );
  const filters: FilterTerm[] = [];
  const blocks: ColumnBlock[] = [];
  for (const rule of rules) {
    const blocked = rule.query_check?.blocked_columns;
    if (blocked?.length) blocks.push({ rule, columns: withComputedColumns(blocked, columns ?? []) });
    const filter = filterOf(rule, standpoint);
    if (!filter) continue;
    const stored = columns && columnNamed(columns, filter.column);
    const isShared = compiled.shared.has(table);
    if (stored) filters.push({ ...filter, column: stored.name });
    // A rule that names a table without its column can never be met, which is safer than ignoring it.
    else if (ruleNamesTable(rule) ? !columns || !isShared : !columns && !isShared) filters.push(filter);
  }

  const masks = new Map<string, ColumnMask>();
  for (const mask of compiled.masks.get(table) ?? []) {
    const key = mask.column.toLowerCase();
    if (standpoint.concerns(mask.entry) && !masks.has(key)) masks.set(key, mask);
  }
  const computed = [...withComputedColumns(masks.keys(), columns ?? [])].filter((name) => !masks.has(name));
  if (computed.length > 0) blocks.push({ rule: null, columns: new Set(computed) });
  return { rules, filters, blocks, masks };
}
