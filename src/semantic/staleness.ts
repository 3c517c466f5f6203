import { whenSet } from '../common/collections.js';
import type { Metric, SemanticModel } from './model.js';

export const DEFAULT_STALE_AFTER_DAYS = 90;

const DAY_MS = 86_400_000;

/** A metric, or a contract's domain. */
export type Reviewed = Pick<Metric, 'name' | 'last_reviewed' | 'business_owner' | 'operational_owner'>;

export interface StaleFinding {
  readonly kind: 'domain' | 'metric' | 'metric_impact';
  readonly name: string;
  readonly last_reviewed: string | null;
  readonly age_days: number | null;
  readonly threshold_days: number;
  readonly context: Readonly<Record<string, string>>;
}

/** Whole days since a `YYYY-MM-DD` date, by the UTC calendar. */
export const ageInDays = (date: string, now: Date): number =>
  Math.floor((now.getTime() - Date.parse(date)) / DAY_MS);

/** The domains, metrics and impacts that were never reviewed, or more than `thresholdDays` ago. */
export function findStale(
  domains: readonly Reviewed[],
  model: SemanticModel,
  now: Date,
  thresholdDays = DEFAULT_STALE_AFTER_DAYS,
): StaleFinding[] {
  type Subject = Omit<StaleFinding, 'age_days' | 'threshold_days'>;
  const owned = (kind: Subject['kind'], each: Reviewed): Subject => ({
    kind,
    name: each.name,
    last_reviewed: each.last_reviewed,
    context: whenSet({ business_owner: each.business_owner, operational_owner: each.operational_owner }),
  });
  const impacts = model.metric_impacts.map(
    ({ from, to, confidence, direction, last_reviewed }): Subject => ({
      kind: 'metric_impact',
      name: `${from} -> ${to}`,
      last_reviewed,
      context: { from_metric: from, to_metric: to, confidence, direction },
    }),
  );
  return [
    ...domains.map((each) => owned('domain', each)),
    ...model.metrics.map((each) => owned('metric', each)),
    ...impacts,
  ]
    .map((subject) => ({
      ...subject,
      age_days: subject.last_reviewed === null ? null : ageInDays(subject.last_reviewed, now),
      threshold_days: thresholdDays,
    }))
    .filter(({ age_days }) => age_days === null || age_days > thresholdDays);
}
