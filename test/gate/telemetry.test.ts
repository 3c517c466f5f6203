import { readFileSync } from 'node:fs';
import { metrics, type ObservableCallback, trace } from '@opentelemetry/api';
import { expect, it, vi } from 'vitest';
import { observePending, TELEMETRY_KEYS } from '../../src/gate/index.js';
import { TELEMETRY_REGISTRY_VERSION } from '../../src/gate/telemetry/keys.js';
import { describeWith, sharedData, sharedPath } from '../support/needs.js';
import { APPROVE, as, proposing, SCOPE, saying, setUp, TTL_MS } from './setup.js';

/** Registers a provider whose spans record every call that is made on them. */
function recordSpans() {
  const calls: unknown[][] = [];
  const startSpan = (name: string, options: unknown) => {
    calls.push([name, 'start', options]);
    const span: object = new Proxy(
      {},
      {
        get:
          (_target, method) =>
          (...args: unknown[]) => {
            calls.push([name, method, ...args]);
            return span;
          },
      },
    );
    return span;
  };
  const startActiveSpan = (name: string, options: unknown, work: (span: object) => unknown) =>
    work(startSpan(name, options));
  trace.setGlobalTracerProvider({ getTracer: () => ({ startSpan, startActiveSpan }) as never });
  return calls;
}

it('emits every key with only its own attributes, and never a value or a principal', async () => {
  const calls = recordSpans();
  const { gate, file, advance, events } = setUp();
  const values = { status: 'secret-value' };
  const policies = saying({
    requirement: 'StandingOrder',
    reason: 'secret',
    claims: { once: ['secret'], reasons: { once: 'secret' } },
  });
  await file(values, { policies, attachment: 'secret' });
  const id = await file(values, { policies, previousValues: values });
  await gate.decide(id, { ...APPROVE, amendments: values, reason: 'secret' }, as('secret-person'));
  await gate.markExecuted(id, 'failed', 'secret', as('secret-person'));
  await expect(gate.decide(id, APPROVE, as('secret-person'))).rejects.toThrow();
  await expect(
    file(values, { policies: [{ id: 'p', evaluate: () => JSON.parse('secret') }] }),
  ).rejects.toThrow();
  await expect(
    gate.file(
      { ...proposing(), fields: [{ name: 'status', value: 'secret' }] },
      as('secret-person', 'secret'),
    ),
  ).rejects.toThrow();
  gate.declareUncovered('update_invoice', 'no-execute');
  await file(values);
  advance(TTL_MS);
  await gate.expireDue(SCOPE, 10);

  for (const [key, allowed] of Object.entries(TELEMETRY_KEYS)) {
    const emitted = events.filter((event) => event.key === key);
    expect(emitted, key).not.toEqual([]);
    for (const { attributes } of emitted) {
      expect(allowed).toEqual(expect.arrayContaining(Object.keys(attributes)));
      expect(calls).toContainEqual([key, 'addEvent', key, attributes]);
    }
  }
  expect(calls).toContainEqual(['countersign.decide', 'setAttribute', 'error.type', 'decision-not-pending']);
  expect(calls.filter(([, method]) => method === 'end')).toHaveLength(
    calls.filter(([, method]) => method === 'start').length,
  );
  expect(JSON.stringify([events, calls])).not.toContain('secret');
});

it('serves the pending gauge from its last sample, for at most 100 tenants', async () => {
  const callbacks = new Set<ObservableCallback>();
  const gauge = {
    addCallback: callbacks.add.bind(callbacks),
    removeCallback: callbacks.delete.bind(callbacks),
  };
  metrics.setGlobalMeterProvider({ getMeter: () => ({ createObservableGauge: () => gauge }) as never });
  const scrape = () => {
    const points: [unknown, number][] = [];
    for (const callback of callbacks)
      callback({ observe: (value, attributes) => points.push([attributes?.['tenant.id'], value]) });
    return points;
  };
  const { gate, file, wiring, advance } = setUp();
  for (let index = 0; index < 102; index++)
    await gate.file(proposing(), { ...as(null), tenantId: `t${index}` });
  await Promise.all([file(), file()]);
  const reads = vi.spyOn(wiring.docket, 'countPendingByTenant');
  const stop = observePending(wiring.docket, wiring.clock);

  expect(scrape()).toEqual([]);
  await vi.waitFor(() => expect(scrape()).toHaveLength(101));
  expect([scrape()[0], scrape()[100]]).toEqual([
    ['tenant-a', 2],
    ['__other__', 3],
  ]);
  advance(14_999);
  scrape();
  expect(reads).toHaveBeenCalledTimes(1);
  advance(1);
  reads.mockRejectedValueOnce(new Error('Away.'));
  scrape();
  await new Promise(setImmediate);
  expect([scrape().length, reads.mock.calls.length]).toEqual([101, 2]);
  stop();
  expect(scrape()).toEqual([]);
});

describeWith([sharedData('affiant-protocol')], 'the registry', () => {
  it("is the protocol's", () => {
    const { registryVersion, keys } = JSON.parse(
      readFileSync(sharedPath('affiant-protocol', 'telemetry-keys.json'), 'utf8'),
    );
    const published = keys.map(({ key, attributes }: { key: string; attributes: string[] }) => [
      key,
      attributes,
    ]);
    expect([TELEMETRY_REGISTRY_VERSION, TELEMETRY_KEYS]).toEqual([
      registryVersion,
      Object.fromEntries(published),
    ]);
  });
});
