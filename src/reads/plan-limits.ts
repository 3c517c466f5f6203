import type { Contract } from '../contract/contract.js';
import type { Plan } from '../engines/engine.js';
import type { Finding } from '../guard/verdict.js';
import type { Access } from '../policy/access.js';

const REMEDY = 'Narrow the query with a more selective filter.';

export function hasPlanLimits({ resources }: Contract): boolean {
  return resources !== null && (resources.max_rows_scanned !== null || resources.cost_limit_usd !== null);
}

/** A limit with no estimate is skipped. An estimate counts every tenant's rows, so row rules hide it. */
export function planViolations(plan: Plan, { resources }: Contract, access: Access): Finding[] {
  if (plan.unplanned && resources?.max_rows_scanned != null)
    return [
      { code: 'scan-limit', message: `The limit on rows scanned cannot be checked. ${plan.unplanned}` },
    ];
  const over = (
    code: Finding['code'],
    what: string,
    estimate: number | null,
    limit: number | null | undefined,
    show: (value: number) => string,
  ): Finding[] => {
    if (estimate === null || limit == null || estimate <= limit) return [];
    const figure = access.hasRowRules ? '' : ` ${show(estimate)}`;
    return [{ code, message: `Estimated ${what}${figure} exceeds limit ${show(limit)}. ${REMEDY}` }];
  };
  return [
    ...over('cost-limit', 'cost', plan.costUsd, resources?.cost_limit_usd, (usd) => `$${usd.toFixed(2)}`),
    ...over('scan-limit', 'rows', plan.rowsScanned, resources?.max_rows_scanned, (rows) =>
      Math.round(rows).toLocaleString('en-US'),
    ),
  ];
}
