import { NONE } from '../syntax/build.js';
import { SqlSyntaxError } from '../syntax/syntax-error.js';
import type { Cte, Identifier, Query, TableRef } from '../syntax/tree.js';
import { bindExpression } from './bind-expression.js';
import { bindQuery } from './bind-query.js';
import { addQueryOutput, type Binder, type CteFrame, newScope, type Scope, spend } from './binder.js';
import type { Relation } from './bound-query.js';
import { NO_KEYS, newRelation, placedCount, renameOutputs } from './relation.js';
import { forgetRepeatedNames } from './source.js';

/** How long a chain of CTEs may be in which each names a later one. */
const EARLY_CTE_LIMIT = 20;

interface VisibleCte {
  readonly name: string;
  readonly relation: Relation;
  /** While a recursive CTE is being bound: where its own ORDER BY or LIMIT begins. */
  readonly tail?: number | undefined;
}

const cteKey = ({ schema }: Binder, name: Identifier): string =>
  schema.catalog?.mariadb ? name.key : schema.tableKey(name);

/** A CTE's name is printed bare, so if the engine did not find the CTE it would read a table of that name. */
export function findCte(binder: Binder, ref: TableRef): Relation | null {
  const [name] = ref.name;
  if (!name || ref.name.length > 1) return null;
  const key = cteKey(binder, name);
  let doubtful = false;
  for (let frame = binder.ctes; frame; frame = frame.parent) {
    const cte = frame.find(key, ref.start);
    if (!cte) {
      doubtful ||= frame.mayHide(key);
      continue;
    }
    if (doubtful) {
      const message = `Inside this WITH, the database may not read ${name.name} as the outer CTE. Declare the CTEs in one WITH, each under its own name.`;
      throw new SqlSyntaxError('unsupported-syntax', message, ref.start);
    }
    if (cte.name !== name.name && binder.spec.names.cteNeedsDeclaredSpelling)
      binder.bound.respelt.set(ref, cte.name);
    return cte.relation;
  }
  return null;
}

/**
 * Binds each CTE once, however often it is used. A name that is wrongly taken for a table is printed with its
 * schema and so stays one; so a name is taken for a CTE only where the engine surely does the same.
 */
export function bindCtes(binder: Binder, outer: Scope | null, query: Query): void {
  const { ctesAreAlwaysRecursive, ctesSeeLaterOnes, ctesResolveWhereUsed } = binder.spec.scopes;
  const keyOf = ({ name }: Cte): string => cteKey(binder, name);
  const recursive = query.recursive || ctesAreAlwaysRecursive;
  const seesLater = recursive && ctesSeeLaterOnes;
  const waiting = new Map(seesLater ? query.ctes.map((cte) => [keyOf(cte), cte]) : NONE);
  const declared = new Set(recursive ? query.ctes.map(keyOf) : NONE);
  const begun = new Set<Cte>();
  const visible = new Map<string, VisibleCte>();
  let declaring = true;
  const scope = outer && ctesResolveWhereUsed ? newScope(outer, null, null) : outer;
  if (ctesResolveWhereUsed && scope) scope.wallsCte = true;
  const frame: CteFrame = {
    parent: binder.ctes,
    find,
    // MariaDB hides an outer WITH from the CTEs of most inner ones.
    mayHide: (key) => declared.has(key) || (declaring && binder.schema.catalog?.mariadb === true),
  };

  function find(key: string, start: number): VisibleCte | null {
    const later = waiting.get(key);
    if (later) {
      if (binder.earlyCtes >= EARLY_CTE_LIMIT) {
        const message = `More than ${EARLY_CTE_LIMIT} CTEs in a row each name a later one. Declare each CTE before its use.`;
        throw new SqlSyntaxError('query-too-deep', message, start);
      }
      const { ctes } = binder;
      binder.earlyCtes++;
      bindCte(later);
      binder.earlyCtes--;
      binder.ctes = ctes;
    }
    const cte = visible.get(key);
    // No engine runs this, and it crashes MariaDB 10.11's server.
    if (cte?.tail !== undefined && start >= cte.tail) {
      const message = `${cte.name} names itself in its own ORDER BY or LIMIT. Sort and limit in the query that reads it.`;
      throw new SqlSyntaxError('unsupported-syntax', message, start);
    }
    return cte ?? null;
  }

  function bindCte(cte: Cte): void {
    const key = keyOf(cte);
    waiting.delete(key);
    begun.add(cte);
    binder.ctes = frame;
    const self = newRelation(null);
    const recursion = (anchor: Relation): void => {
      spend(binder, anchor.outputs.length);
      for (const each of anchor.outputs) addQueryOutput(binder, self, each.name, each.key).type = each.type;
      self.gaps = anchor.gaps.slice(0, 1).map((gap) => ({ ...gap, source: null, except: NO_KEYS }));
      nameColumns(binder, self, cte);
      const tail = (cte.query.orderBy[0]?.expr ?? cte.query.limit)?.start;
      visible.set(key, { name: cte.name.name, relation: self, tail });
    };
    const relation = bindQuery(binder, scope, cte.query, false, recursive ? recursion : null);
    if (cte.searchAndCycle) bindExpression(binder, newScope(scope, null, null), cte.searchAndCycle);
    nameColumns(binder, relation, cte);
    if (self.readers > 0 || cte.usingKey.length > 0) relation.stopsFilters = true;
    for (const [position, output] of self.outputs.slice(0, placedCount(self)).entries())
      output.loopsBackTo = relation.outputs[position] ?? null;
    visible.set(key, { name: cte.name.name, relation });
  }

  for (const cte of query.ctes) if (!begun.has(cte)) bindCte(cte);
  declaring = false;
  binder.ctes = frame;
}

function nameColumns(binder: Binder, relation: Relation, cte: Cte): void {
  renameOutputs(
    relation,
    cte.columns,
    binder.spec.columns.dropsSurplusNames ? Math.max(placedCount(relation), 1) : undefined,
  );
  for (const { name, key } of cte.addedColumns) addQueryOutput(binder, relation, name, key);
  relation.index = null;
  forgetRepeatedNames(binder, relation);
}
