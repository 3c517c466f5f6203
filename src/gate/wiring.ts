import { type Clock, systemClock } from '../common/clock.js';
import type { UncoveredCategory } from '../protocol/entry.js';
import { Refusal } from '../protocol/refusal.js';
import { checkPolicy, isTtl } from './filing/policy-faults.js';
import type { GateOptions } from './gate.js';
import type { ProjectionPort } from './ports.js';
import { type Emit, emitter } from './telemetry/emit.js';

export const DEFAULT_TTL_MS = 30 * 60_000;

/** A gate's options, checked, with their defaults. */
export interface Wiring extends GateOptions {
  readonly clock: Clock;
  readonly defaultTtlMs: number;
  readonly projection: readonly ProjectionPort[];
  readonly uncovered: Map<string, UncoveredCategory>;
}

/** One call on the gate. All that it records is dated `now`. */
export interface Call {
  readonly wiring: Wiring;
  readonly now: Date;
  /** `now`, as a record holds it. */
  readonly at: string;
  readonly emit: Emit;
}

export function beginCall(wiring: Wiring): Call {
  const now = wiring.clock.now();
  const at = now.toISOString();
  return { wiring, now, at, emit: emitter(wiring.telemetry, at) };
}

export function wire(options: GateOptions): Wiring {
  if (typeof options?.docket?.file !== 'function')
    throw new Refusal('wireup-invalid', 'The gate has no store. Pass a docket, such as new MemoryDocket().');
  const { clock = systemClock, defaultTtlMs = DEFAULT_TTL_MS, projection = [] } = options;
  const wiring: Wiring = {
    ...options,
    clock,
    defaultTtlMs,
    projection: [projection].flat(),
    uncovered: new Map(),
  };
  const call = beginCall(wiring);
  if (!isTtl(defaultTtlMs, call.now))
    throw new Refusal(
      'wireup-invalid',
      "The gate's defaultTtlMs must be an integer of at least 1 that ends before the year 10000.",
    );
  for (const policy of options.policies ?? []) checkPolicy(call, policy);
  return wiring;
}
