// What `(SELECT … LIMIT 5) ORDER BY x` means, which differs between engines.
import { query } from '../build.js';
import { outputName } from '../names.js';
import type { Expr, Query, Select } from '../tree.js';
import type { Cursor } from './cursor.js';

const REMEDY = 'Move the inner query into FROM (…).';

export const isBare = (node: Query): boolean =>
  node.ctes.length === 0 && node.orderBy.length === 0 && !node.limit;

/** `inner` is in parentheses, and is the whole body of `outer`. */
export function nestQuery(p: Cursor, outer: Query, inner: Query): Query {
  if (isBare(outer)) return inner;
  const bothOrder = outer.orderBy.length > 0 && inner.orderBy.length > 0;
  const { outerClauses } = p.grammar.queries;
  const appliesInTurn =
    outerClauses === 'apply-in-turn' || (outerClauses === 'merge-if-harmless' && (bothOrder || inner.limit));
  if (appliesInTurn) {
    // The engine would look for any other name in the inner query's tables, where the tree does not show it.
    const key = outer.orderBy.find(({ expr }) => !isOutputOf(p, inner, expr));
    return key
      ? p.unsupported('Here, ordering by what is not an output column', REMEDY, key.expr.start)
      : outer;
  }
  if (bothOrder || (outer.ctes.length > 0 && inner.ctes.length > 0) || (outer.limit && inner.limit)) {
    p.unsupported('A second WITH, ORDER BY or LIMIT on one query', REMEDY, outer.start);
  }
  // It is all one query, which sorts before it limits.
  const merged = query(inner.body, outer.start);
  merged.ctes = outer.ctes.length > 0 ? outer.ctes : inner.ctes;
  merged.recursive = outer.recursive || inner.recursive;
  merged.orderBy = outer.orderBy.length > 0 ? outer.orderBy : inner.orderBy;
  merged.limit = outer.limit ?? inner.limit;
  return merged;
}

function isOutputOf(p: Cursor, { body }: Query, key: Expr): boolean {
  if (body.kind === 'query') return isOutputOf(p, body, key);
  if (
    body.kind !== 'select' ||
    key.kind === 'literal' ||
    (key.kind === 'construct' && key.form === 'keyword')
  )
    return true;
  return key.kind === 'column' && key.parts.length === 1 && hasColumn(p, body, key.parts[0]?.key);
}

const hasColumn = ({ spec }: Cursor, { items }: Select, key: string | undefined): boolean =>
  items.some((item) =>
    item.expr.kind === 'star'
      ? item.expr.qualifier.length + item.expr.exclude.length + item.expr.rename.length === 0
      : spec.names.key(outputName(item, spec.name) ?? '') === key,
  );
