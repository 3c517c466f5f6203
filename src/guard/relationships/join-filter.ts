import type { Relationship } from '../../semantic/model.js';
import type { Slot } from '../../sql/bind/bound-query.js';
import type { Dialect } from '../../sql/dialect.js';
import { forEachChild } from '../../sql/syntax/children.js';
import { parseExpression } from '../../sql/syntax/parse.js';
import { SqlSyntaxError } from '../../sql/syntax/syntax-error.js';
import type { Expr } from '../../sql/syntax/tree.js';
import type { Inspection } from '../check.js';
import { mentionedColumn } from '../filters/scan-column.js';
import type { Reading } from './joins.js';

interface FilterColumn {
  readonly table: string | undefined;
  readonly name: string;
}

/** The columns of a relationship's `required_filter`, parsed once. Text that is not SQL has none. */
export function filterColumns(dialect: Dialect): (relationship: Relationship) => readonly FilterColumn[] {
  const parsed = new Map<Relationship, FilterColumn[]>();
  return (relationship) => {
    const columns = parsed.get(relationship) ?? [];
    if (parsed.has(relationship) || !relationship.required_filter) return columns;
    parsed.set(relationship, columns);
    const visit = (expr: Expr): void => {
      if (expr.kind === 'column')
        columns.push({ table: expr.parts.at(-2)?.name.toLowerCase(), name: expr.parts.at(-1)?.name ?? '' });
      forEachChild(expr, visit);
    };
    try {
      visit(parseExpression(relationship.required_filter, dialect));
    } catch (error) {
      if (!(error instanceof SqlSyntaxError)) throw error;
    }
    return columns;
  };
}

/** Values are not compared: the query need only narrow each column, on one of the two tables. */
export function warnOfJoinFilter(
  { report, access, schema }: Inspection,
  { relationship, from, to, start }: Reading,
  columns: readonly FilterColumn[],
  isNarrowed: (slot: Slot | undefined) => boolean,
): void {
  const filter = relationship.required_filter ?? '';
  const scans = [from.scan, to.scan];
  if (columns.some(({ name }) => scans.some(({ table }) => table && access.isBlocked(table, name)))) return;
  const testsForNull = /\bIS\s+NOT\s+NULL\b/i.test(filter);
  const missing = columns.filter(({ table, name }) => {
    const named = scans.filter((scan) => scan.table?.name.toLowerCase() === table);
    const slots = (named.length > 0 ? named : scans).map(({ source }) =>
      mentionedColumn(source, name, schema.dialect),
    );
    return !slots.some((slot) => isNarrowed(slot) || (testsForNull && (slot?.uses ?? 0) > 0));
  });
  if (missing.length === 0) return;
  const names = [...new Set(missing.map(({ name }) => name))].join(', ');
  const tables = `${relationship.from.table} and ${relationship.to.table}`;
  report.warn(
    'join-filter',
    `The join of ${tables} requires the filter ${filter}, but the query does not filter on ${names}.`,
    start,
  );
}
