// Sees, and can spoil, what the policy plans for each scan. A test file puts it in place with `vi.mock`.
import type * as ScanSubquery from '../../../src/policy/confine/scan-subquery.js';

type Plan = ScanSubquery.RuledScan;

/** `earlier` holds the plans for the query's scans so far. */
export type Fault = (plan: Plan, earlier: readonly Plan[]) => Plan;

export const scanPlans = { made: [] as Plan[], fault: null as Fault | null };

export async function watched(importOriginal: () => Promise<unknown>): Promise<typeof ScanSubquery> {
  const original = (await importOriginal()) as typeof ScanSubquery;
  return {
    ...original,
    scanSubquery(plan, ...rest) {
      const used = scanPlans.fault?.(plan, scanPlans.made) ?? plan;
      scanPlans.made.push(plan);
      return original.scanSubquery(used, ...rest);
    },
  };
}

export const withoutFence: Fault = (plan) => ({ ...plan, fence: null });

/** Only the second scan that has a condition loses it, so a query of one table is still right. */
export const withoutOneCondition: Fault = (plan, earlier) =>
  earlier.filter(({ condition }) => condition).length === 1 ? { ...plan, condition: null } : plan;

export const withoutMasks: Fault = (plan) => ({
  ...plan,
  columns: plan.columns?.map((column) => ({ ...column, mask: undefined })) ?? null,
});

export const withoutBlocks: Fault = (plan) => ({
  ...plan,
  columns: plan.columns?.map((column) => ({ ...column, blocked: false })) ?? null,
});

/** The ways through the policy that a run must take often. */
export const PATHS: Record<
  string,
  (plans: readonly Plan[], query: { sql: string; hasTrap: boolean }) => boolean
> = {
  fenced: (plans) => plans.some(({ fence }) => fence),
  'with a trap and no fence': (plans, { hasTrap }) =>
    hasTrap && plans.some(({ policy, fence }) => policy.rows && !fence),
  'condition copied': (plans) => plans.some(({ copies }) => copies.length > 0),
  'condition copied along a join': (plans) => {
    const places = plans.flatMap(({ copies }) => [...new Set(copies.map(({ start }) => start))]);
    return new Set(places).size < places.length;
  },
  'condition copied beside an outer join': (plans, { sql }) =>
    /(LEFT|RIGHT|FULL) JOIN/.test(sql) && plans.some(({ copies }) => copies.length > 0),
  'through carried by a join': (plans) =>
    plans.some(({ policy, condition }) => policy.rows && condition !== policy.rows.condition),
  masked: (plans) => plans.some(({ columns }) => columns?.some(({ mask }) => mask)),
};
