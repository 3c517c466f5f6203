import { NONE } from '../syntax/build.js';
import type { Cte, Query } from '../syntax/tree.js';
import { bindExpression } from './bind-expression.js';
import { bindQuery } from './bind-query.js';
import { addQueryOutput, type Binder, type CteFrame, newScope, type Scope, spend } from './binder.js';
import type { Relation } from './bound-query.js';
import { NO_KEYS, newRelation, placedCount, renameOutputs } from './relation.js';
import { forgetRepeatedNames } from './source.js';

/** How long a chain of CTEs may be in which each names a later one. */
const EARLY_CTE_LIMIT = 20;

/**
 * Binds each CTE once, however often it is used. A name that is wrongly taken for a table is printed with its
 * schema and so stays one; so a name is taken for a CTE only where the engine surely does the same.
 */
export function bindCtes(binder: Binder, outer: Scope | null, query: Query): void {
  const { dialect } = binder;
  const keyOf = ({ name }: Cte): string =>
    binder.schema.catalog?.mariadb ? name.key : binder.schema.tableKey(name);
  const recursive = query.recursive || dialect === 'sqlite' || dialect === 'snowflake';
  const seesLater = dialect === 'sqlite' || (query.recursive && dialect === 'postgres');
  const waiting = new Map(seesLater ? query.ctes.map((cte) => [keyOf(cte), cte]) : NONE);
  const begun = new Set<Cte>();
  const visible = new Map<string, { name: string; relation: Relation }>();
  const scope = outer && dialect === 'sqlite' ? newScope(outer, null, null) : outer;
  if (dialect === 'sqlite' && scope) scope.wallsCte = true;
  const frame: CteFrame = { parent: binder.ctes, find };

  function find(key: string): { name: string; relation: Relation } | null {
    const later = waiting.get(key);
    if (later && binder.earlyCtes < EARLY_CTE_LIMIT) {
      const { ctes } = binder;
      binder.earlyCtes++;
      bindCte(later);
      binder.earlyCtes--;
      binder.ctes = ctes;
    }
    return visible.get(key) ?? null;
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
      visible.set(key, { name: cte.name.name, relation: self });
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
  binder.ctes = frame;
}

function nameColumns(binder: Binder, relation: Relation, cte: Cte): void {
  renameOutputs(relation, cte.columns);
  for (const { name, key } of cte.addedColumns) addQueryOutput(binder, relation, name, key);
  relation.index = null;
  forgetRepeatedNames(binder, relation);
}
