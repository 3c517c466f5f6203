import type { Meter, ObservableGauge } from '@opentelemetry/api';
import type { ServerOptions } from '../site.js';
import type { Health } from './health.js';
import { probe } from './probe.js';

/** They are read at each scrape. Those of the Docket are left out while it does not answer. */
export function addGauges(meter: Meter, { storage, clock }: ServerOptions, health: Health): void {
  const gauge = (name: string, description: string): ObservableGauge =>
    meter.createObservableGauge(name, { description });
  const gauges = {
    waiting: gauge('countersign_waiting_entries', 'Entries that wait for a decision'),
    oldest: gauge('countersign_oldest_waiting_seconds', 'The age of the oldest of them'),
    unexecuted: gauge('countersign_unexecuted_entries', 'Entries that are approved and have not run'),
    lag: gauge('countersign_executor_lag_seconds', 'The time since the first of them was approved'),
    up: gauge('countersign_up', 'Whether the Docket and the database answer'),
    memory: gauge('process_resident_memory_bytes', "The server's own, without an embedded engine's"),
  };
  const readBacklog = probe(() => storage.backlog(clock.now()));

  meter.addBatchObservableCallback(async (result) => {
    const [backlog, docket, database] = await Promise.all([
      readBacklog(),
      health.docket(),
      health.database(),
    ]);
    result.observe(gauges.up, Number(docket), { part: 'docket' });
    result.observe(gauges.up, Number(database), { part: 'database' });
    result.observe(gauges.memory, process.memoryUsage.rss());
    if (!backlog) return;
    result.observe(gauges.waiting, backlog.waiting);
    result.observe(gauges.oldest, backlog.longestWaitMs / 1000);
    result.observe(gauges.unexecuted, backlog.unexecuted);
    result.observe(gauges.lag, backlog.longestLagMs / 1000);
  }, Object.values(gauges));
}
