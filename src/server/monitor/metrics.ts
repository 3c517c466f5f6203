// Every label's values come from the program or the contract, and none from a caller.
import { PrometheusSerializer } from '@opentelemetry/exporter-prometheus';
import {
  AggregationTemporality,
  InstrumentType,
  MeterProvider,
  MetricReader,
} from '@opentelemetry/sdk-metrics';
import type { Served } from '../http/context.js';
import { logFailure } from '../log.js';
import type { ServerOptions } from '../site.js';
import { addGauges } from './gauges.js';
import type { Health } from './health.js';

const SECONDS = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60];

export interface Metrics {
  count(served: Served): void;
  /** In Prometheus's text format. */
  scrape(): Promise<string>;
}

/** It reads only when it is asked to. */
class ScrapeReader extends MetricReader {
  constructor() {
    // Otherwise a gauge that cannot be read would go on showing its last value.
    super({
      aggregationTemporalitySelector: (type) =>
        type === InstrumentType.OBSERVABLE_GAUGE
          ? AggregationTemporality.DELTA
          : AggregationTemporality.CUMULATIVE,
    });
  }

  protected async onForceFlush(): Promise<void> {}
  protected async onShutdown(): Promise<void> {}
}

export function openMetrics(options: ServerOptions, health: Health): Metrics {
  const reader = new ScrapeReader();
  const meter = new MeterProvider({ readers: [reader] }).getMeter('countersign');
  const [withoutTargetInfo, withoutScopeInfo] = [true, true];
  const serializer = new PrometheusSerializer('', false, undefined, withoutTargetInfo, withoutScopeInfo);

  const requests = meter.createCounter('countersign_http_requests', {
    description: 'Requests, by route and status',
  });
  const calls = meter.createCounter('countersign_tool_calls', {
    description: "Calls, by tool, outcome and a refusal's code",
  });
  const durations = meter.createHistogram('countersign_tool_duration_seconds', {
    description: 'From the request for a call to its result',
    advice: { explicitBucketBoundaries: SECONDS },
  });
  addGauges(meter, options, health);

  async function read(): Promise<string> {
    const { resourceMetrics, errors } = await reader.collect();
    for (const error of errors) logFailure(options.log, error);
    return serializer.serialize(resourceMetrics);
  }

  // A reading takes the gauges' values, so two at once would leave one with none.
  let reading: Promise<string> | null = null;
  return {
    count({ route, status, tool, outcome, code, ms }) {
      requests.add(1, { route, status });
      if (tool === undefined) return;
      calls.add(1, { tool, outcome, ...(code && { code }) });
      durations.record(ms / 1000, { tool });
    },
    scrape() {
      reading ??= read().finally(() => {
        reading = null;
      });
      return reading;
    },
  };
}
