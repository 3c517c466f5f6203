import type { Inspection } from '../check.js';

/** `COUNT(*)` and `EXISTS (SELECT *)` read no column, so the binder does not list them. */
export function checkSelectStar({ bound, rules, report }: Inspection): void {
  const [star] = bound.stars.keys();
  if (!star) return;
  for (const rule of rules)
    if (rule.query_check?.no_select_star)
      report.breach(rule, 'select-star', 'SELECT * is not allowed — specify explicit columns', star.start);
}
