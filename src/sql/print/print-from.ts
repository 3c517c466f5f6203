import type {
  Alias,
  Construct,
  FromItem,
  Join,
  Pivot,
  PivotKey,
  SelectItem,
  TableFunction,
  TableRef,
  Unpivot,
} from '../syntax/tree.js';
import { call, orderItem } from './print-call.js';
import { expression, operand, template } from './print-expression.js';
import { query, selectItem } from './print-query.js';
import type { Printer } from './printer.js';

export function fromItem(out: Printer, node: FromItem): string {
  switch (node.kind) {
    case 'table':
      return table(out, node);
    case 'derived':
      return `${node.lateral ? 'LATERAL ' : ''}(${query(out, node.query)})${alias(out, node.alias)}${sample(out, node.sample)}`;
    case 'table-function':
      return tableFunction(out, node);
    case 'join':
      return node.alias ? `(${join(out, node)})${alias(out, node.alias)}` : join(out, node);
    case 'pivot':
      return pivot(out, node) + alias(out, node.alias);
    case 'unpivot':
      return unpivot(out, node) + alias(out, node.alias);
  }
}

const alias = (out: Printer, node: Alias | null): string =>
  node ? ` AS ${out.name(node.name)}${out.columnList(node.columns)}` : '';

const sample = (out: Printer, node: Construct | null): string => (node ? template(out, node) : '');

const storedName = (out: Printer, name: string): string => out.spec.printing.quoteName(name);

function table(out: Printer, node: TableRef): string {
  const subquery = out.scans?.get(node);
  if (subquery) return fromItem(out, subquery);
  const fullName = out.tables?.get(node);
  const name = fullName ? out.list(fullName, storedName, '.') : out.path(node.name);
  const partitions = node.partitions.length === 0 ? '' : ` PARTITION${out.columnList(node.partitions)}`;
  return `${node.only ? 'ONLY ' : ''}${name}${partitions}${alias(out, node.alias)}${node.hints}${sample(out, node.sample)}`;
}

function tableFunction(out: Printer, node: TableFunction): string {
  const calls = out.list(node.calls, call);
  let sql = `${node.lateral ? 'LATERAL ' : ''}${node.form === 'plain' ? calls : `${node.form.toUpperCase()} (${calls})`}`;
  if (node.ordinality && out.spec.grammar.tables.hasWithOffset)
    return `${sql}${alias(out, node.alias)} WITH OFFSET AS ${out.name(node.ordinality)}`;
  if (node.ordinality) sql += ' WITH ORDINALITY';
  sql += alias(out, node.alias);
  if (node.declaredTypes.length === 0) return sql;
  return `${sql}${node.alias ? '' : ' AS'} (${node.declaredColumns.map((name, index) => `${out.name(name)} ${node.declaredTypes[index]}`).join(', ')})`;
}

const isOpenJoin = (node: FromItem): node is Join => node.kind === 'join' && !node.alias;

/** In parentheses if what is around it could take part of it. */
function grouped(out: Printer, node: FromItem): string {
  const isOpenPivot =
    out.spec.grammar.tables.pivotTakesWholeJoin &&
    (node.kind === 'pivot' || node.kind === 'unpivot') &&
    !node.statement;
  return isOpenJoin(node) || isOpenPivot ? `(${fromItem(out, node)})` : fromItem(out, node);
}

function join(out: Printer, { type, natural, asof, left, right, on, using }: Join): string {
  const commaBindsLast = !out.spec.grammar.tables.commaBindsLikeJoin;
  if (type === 'comma') {
    const bindsFirst = commaBindsLast && !(isOpenJoin(right) && right.type === 'comma');
    return `${fromItem(out, left)}, ${bindsFirst ? fromItem(out, right) : grouped(out, right)}`;
  }
  // MySQL could give a later ON to an earlier join that has none.
  const groupsLeft =
    isOpenJoin(left) &&
    (left.type === 'comma' ? commaBindsLast : out.spec.printing.groupsJoinWithoutOn && !left.on);
  const operator = `${natural ? 'NATURAL ' : ''}${asof ? 'ASOF ' : ''}${type === 'inner' ? '' : `${type.toUpperCase()} `}JOIN`;
  const condition = on
    ? ` ON ${expression(out, on)}`
    : using.length > 0
      ? ` USING${out.columnList(using)}`
      : '';
  return `${groupsLeft ? grouped(out, left) : fromItem(out, left)} ${operator} ${grouped(out, right)}${condition}`;
}

function pivotKey(out: Printer, { expr, values, query: source, orderBy }: PivotKey): string {
  const key = operand(out, expr);
  if (source) return `${key} IN (${query(out, source)})`;
  if (values) return `${key} IN (${out.list(values, selectItem)})`;
  return out.spec.grammar.tables.pivotHasInAny
    ? `${key} IN (ANY${out.clause(' ORDER BY ', orderBy, orderItem)})`
    : key;
}

function pivot(out: Printer, { statement, source, aggregates, keys, fallback, groupBy }: Pivot): string {
  const groups = out.clause(' GROUP BY ', groupBy, expression);
  if (statement)
    return `(PIVOT ${grouped(out, source)}${out.clause(' ON ', keys, pivotKey)}${out.clause(' USING ', aggregates, selectItem)}${groups})`;
  const onNull = fallback ? ` DEFAULT ON NULL (${expression(out, fallback)})` : '';
  return `${grouped(out, source)} PIVOT (${out.list(aggregates, selectItem)} FOR ${out.list(keys, pivotKey, ' ')}${onNull}${groups})`;
}

function unpivotColumn(out: Printer, item: SelectItem): string {
  if (!out.spec.grammar.tables.unpivotLabelsAreStrings || !item.alias) return selectItem(out, item);
  return `${expression(out, item.expr)} AS ${out.spec.printing.quoteString(item.alias.name)}`;
}

function unpivot(out: Printer, node: Unpivot): string {
  const source = grouped(out, node.source);
  const columns = out.list(node.columns, unpivotColumn);
  const name = out.name(node.nameColumn);
  const values = out.names(node.valueColumns);
  if (node.statement) return `(UNPIVOT ${source} ON ${columns} INTO NAME ${name} VALUE ${values})`;
  return `${source} UNPIVOT ${node.includeNulls ? 'INCLUDE NULLS ' : ''}(${node.valueColumns.length > 1 ? `(${values})` : values} FOR ${name} IN (${columns}))`;
}
