// Whether the standard variables ask for traces. The SDK is loaded only if they do.
import type { Logger } from 'pino';

const EXPORTERS = ['http/protobuf', 'http/json', 'console'] as const;
export type Exporter = (typeof EXPORTERS)[number];

const setting = (name: string): string | undefined =>
  process.env[`OTEL_${name}`]?.trim().toLowerCase() || undefined;

function wantedExporters(): string[] {
  if (setting('SDK_DISABLED') === 'true') return [];
  const hasEndpoint = setting('EXPORTER_OTLP_TRACES_ENDPOINT') ?? setting('EXPORTER_OTLP_ENDPOINT');
  const protocol = setting('EXPORTER_OTLP_TRACES_PROTOCOL') ?? setting('EXPORTER_OTLP_PROTOCOL');
  const names = (setting('TRACES_EXPORTER') ?? (hasEndpoint ? 'otlp' : 'none')).split(/\s*,\s*/);
  if (names.includes('none')) return [];
  return [...new Set(names)].map((name) => (name === 'otlp' ? (protocol ?? 'http/protobuf') : name));
}

export interface Tracing {
  /** Sends the spans that are left. False if the collector is slow, and its request is still open. */
  stop(): Promise<boolean>;
}

/** A platform may set these variables for every program, so one that cannot be met does not stop the server. */
export async function startTracing(log: Logger): Promise<Tracing | null> {
  const wanted = wantedExporters();
  const exporters = EXPORTERS.filter((name) => wanted.includes(name));
  for (const name of wanted)
    if (!exporters.some((known) => known === name))
      log.warn(
        `Traces are not exported by "${name}". Use OTEL_TRACES_EXPORTER=otlp and OTEL_EXPORTER_OTLP_PROTOCOL=http/protobuf, which a collector takes on port 4318.`,
      );
  return exporters.length === 0 ? null : (await import('./trace-export.js')).exportTraces(exporters, log);
}
