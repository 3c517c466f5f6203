import { setTimeout as sleep } from 'node:timers/promises';
import { context, propagation, trace } from '@opentelemetry/api';
import { AsyncLocalStorageContextManager } from '@opentelemetry/context-async-hooks';
import { setGlobalErrorHandler, W3CTraceContextPropagator } from '@opentelemetry/core';
import {
  defaultResource,
  detectResources,
  envDetector,
  resourceFromAttributes,
} from '@opentelemetry/resources';
import {
  BasicTracerProvider,
  BatchSpanProcessor,
  ConsoleSpanExporter,
  type SpanExporter,
} from '@opentelemetry/sdk-trace-base';
import type { Logger } from 'pino';
import { VERSION } from '../../common/package.js';
import { messageOf } from '../../common/setup-error.js';
import type { Exporter, Tracing } from './tracing.js';

const LAST_EXPORT_MS = 2000;

// Each reads its own variables: the endpoint, headers, compression, certificates and timeout.
const OPEN: Readonly<Record<Exporter, () => Promise<SpanExporter>>> = {
  'http/protobuf': async () =>
    new (await import('@opentelemetry/exporter-trace-otlp-proto')).OTLPTraceExporter(),
  'http/json': async () => new (await import('@opentelemetry/exporter-trace-otlp-http')).OTLPTraceExporter(),
  console: async () => new ConsoleSpanExporter(),
};

export async function exportTraces(exporters: readonly Exporter[], log: Logger): Promise<Tracing> {
  const report = (error: unknown): void => log.warn(`Traces were not exported: ${messageOf(error)}`);
  const provider = new BasicTracerProvider({
    resource: defaultResource()
      .merge(resourceFromAttributes({ 'service.name': 'countersign', 'service.version': VERSION }))
      .merge(detectResources({ detectors: [envDetector] })),
    spanProcessors: await Promise.all(
      exporters.map(async (name) => new BatchSpanProcessor(await OPEN[name]())),
    ),
  });
  // An SDK that the operator has preloaded stays in charge.
  if (trace.setGlobalTracerProvider(provider)) {
    context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());
    propagation.setGlobalPropagator(new W3CTraceContextPropagator());
    setGlobalErrorHandler(report);
  }
  return {
    async stop() {
      const isLate = await Promise.race([
        provider.shutdown().catch(report),
        sleep(LAST_EXPORT_MS, true, { ref: false }),
      ]);
      if (isLate) report('the collector did not take the last ones in time.');
      return !isLate;
    },
  };
}
