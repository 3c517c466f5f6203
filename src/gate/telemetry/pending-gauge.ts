import { metrics, type ObservableResult } from '@opentelemetry/api';
import { type Clock, systemClock } from '../../common/clock.js';
import type { Docket } from '../../docket/docket.js';

const REFRESH_MS = 15_000;
const MAX_TENANTS = 100;

type Sample = (readonly [tenant: string, pending: number])[];

/**
 * Reports the gauge `affiant.docket.pending` until the returned function is called. A scrape gets the last
 * sample and never waits for the store. Register the meter provider first.
 */
export function observePending(docket: Docket, clock: Clock = systemClock): () => void {
  let sample: Sample = [];
  let refreshedAt = Number.NEGATIVE_INFINITY;
  let refreshing = false;

  async function refresh(now: Date): Promise<void> {
    refreshing = true;
    refreshedAt = now.getTime();
    // While the store is away, the last sample stands.
    sample = await docket.countPendingByTenant(now).then(largest, () => sample);
    refreshing = false;
  }

  function observe(result: ObservableResult): void {
    for (const [tenant, pending] of sample) result.observe(pending, { 'tenant.id': tenant });
    const now = clock.now();
    if (!refreshing && Math.abs(now.getTime() - refreshedAt) >= REFRESH_MS) void refresh(now);
  }

  const gauge = metrics.getMeter('countersign').createObservableGauge('affiant.docket.pending', {
    description: 'Entries that wait for a decision',
    unit: '{entry}',
  });
  gauge.addCallback(observe);
  return () => gauge.removeCallback(observe);
}

function largest(counts: ReadonlyMap<string, number>): Sample {
  const ranked: Sample = [...counts].sort((a, b) => b[1] - a[1]);
  const rest = ranked.splice(MAX_TENANTS).reduce((sum, [, pending]) => sum + pending, 0);
  return rest > 0 ? [...ranked, ['__other__', rest]] : ranked;
}
