import type { Inspection } from '../check.js';

export function checkMaxJoins({ bound: { joins }, rules, report, isBuilt }: Inspection): void {
  if (isBuilt) return;
  for (const rule of rules) {
    const most = rule.query_check?.max_joins ?? null;
    if (most === null || joins.length <= most) continue;
    const message = `Query has ${joins.length} JOINs, exceeds maximum of ${most}`;
    report.breach(rule, 'too-many-joins', message, joins.toSorted((a, b) => a - b)[most] ?? null);
  }
}
