import type { Inspection } from '../check.js';

/** `COUNT(*)` and `EXISTS (SELECT *)` read no column, so the binder does not list them. */
export function checkSelectStar({ bound, rules, report, isBuilt }: Inspection): void {
  if (isBuilt || bound.stars.size === 0) return;
  // DuckDB's `PIVOT t ON …` has no select list in which columns could be named.
  const unwritten = new Set(
    bound.blocks.flatMap(({ select: { from, items } }) =>
      from && 'statement' in from && from.statement ? items.map(({ expr }) => expr) : [],
    ),
  );
  const star = [...bound.stars.keys()].find(
    (each) => !(each.kind === 'star' && each.implicit && unwritten.has(each)),
  );
  if (!star) return;
  for (const rule of rules)
    if (rule.query_check?.no_select_star)
      report.breach(rule, 'select-star', 'SELECT * is not allowed — specify explicit columns', star.start);
}
