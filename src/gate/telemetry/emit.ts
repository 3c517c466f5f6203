import { trace } from '@opentelemetry/api';
import { tracer } from '../../common/span.js';
import type { AttributesOf, TelemetryKey, TelemetrySink } from './keys.js';

export type Emit = <Key extends TelemetryKey>(key: Key, attributes: AttributesOf<Key>) => void;

/** Sends events dated `at` to OpenTelemetry, and to the host's sink. */
export function emitter(sink: TelemetrySink | undefined, at: string): Emit {
  return (key, given) => {
    const attributes: Record<string, string | number | boolean> = {};
    for (const [name, value] of Object.entries<string | number | boolean | null | undefined>(given))
      if (value !== null && value !== undefined) attributes[name] = value;
    const active = trace.getActiveSpan();
    if (active) active.addEvent(key, attributes);
    else tracer.startSpan(key).addEvent(key, attributes).end();
    try {
      sink?.({ key, at, attributes });
    } catch {
      // A faulty sink must not make a stored decision look as if it had failed.
    }
  };
}
