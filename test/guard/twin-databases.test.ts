// An allowed query gives the same result on two databases that differ only in forbidden data.
import { afterAll, afterEach, beforeAll, expect, it, vi } from 'vitest';
import { EngineError } from '../../src/engines/engine-error.js';
import type { BoundQuery } from '../../src/sql/bind/bound-query.js';
import { callerNamed } from '../support/caller.js';
import { LONG, SEED } from '../support/long-run.js';
import { describeWith } from '../support/needs.js';
import { ENGINES, type EngineName } from './support/engines.js';
import { QueryGenerator } from './support/query-generator.js';
import { openTwins, type Twins } from './support/twins.js';

const QUERIES = LONG ? 40_000 : 2_000;

const fault = vi.hoisted(() => ({ apply: null as ((bound: BoundQuery) => void) | null, unconfined: false }));

vi.mock('../../src/policy/confine/confine.js', async (importOriginal) => {
  const original = await importOriginal<typeof import('../../src/policy/confine/confine.js')>();
  const confine: typeof original.confine = (bound, schema, scans, expressions) => {
    const open = scans.map(({ scan, policy }) => ({ scan, policy: { ...policy, rows: null, blocks: [] } }));
    return original.confine(bound, schema, fault.unconfined ? open : scans, expressions);
  };
  return { ...original, confine };
});

vi.mock('../../src/sql/bind/bind.js', async (importOriginal) => {
  const { bind } = await importOriginal<typeof import('../../src/sql/bind/bind.js')>();
  return {
    bind(...input: Parameters<typeof bind>) {
      const bound = bind(...input);
      fault.apply?.(bound);
      return bound;
    },
  };
});

const FAULTS: Record<string, (bound: BoundQuery) => void> = {
  'a filter passes through limits and windows': ({ outputs }) => {
    for (const { relation } of outputs) relation.stopsFilters = false;
  },
  "an outer join's ON restricts both sides": ({ blocks }) => {
    for (const block of blocks)
      for (const condition of block.conditions)
        Object.assign(condition, { from: 0, to: block.sources.length });
  },
  'a whole row reads no column': ({ scans }) => {
    for (const scan of scans) scan.wideReads.length = 0;
  },
};

/** Stops at `mostLeaks`. A query that the engine rejects, as many random ones are, shows nothing either way. */
async function search(twins: Twins, dialect: EngineName, queries: number, mostLeaks: number) {
  const generator = new QueryGenerator(SEED, dialect);
  const found = { compared: 0, leaks: [] as string[] };
  for (let count = 0; count < queries && found.leaks.length < mostLeaks; count++) {
    const sql = generator.next();
    if (!twins.sides[0].guard.check(sql, callerNamed('ann')).allowed) continue;
    try {
      const [one, other] = [await twins.run(0, sql), await twins.run(1, sql)];
      found.compared++;
      if (JSON.stringify(one) !== JSON.stringify(other)) found.leaks.push(sql);
    } catch (error) {
      if (!(error instanceof EngineError)) throw error;
    }
  }
  return found;
}

for (const { dialect, needs } of ENGINES)
  describeWith(needs, `twin databases in ${dialect}`, () => {
    let twins: Twins;
    beforeAll(async () => {
      twins = await openTwins(dialect);
    });
    afterAll(() => twins.close());
    afterEach(() => {
      fault.apply = null;
      fault.unconfined = false;
    });

    it('no allowed query tells them apart', { timeout: 900_000 }, async () => {
      const { compared, leaks } = await search(twins, dialect, QUERIES, 5);
      if (LONG)
        console.info(`${dialect}, seed ${SEED}: ${compared} of ${QUERIES} queries were allowed and ran.`);
      expect(leaks, leaks.join('\n')).toEqual([]);
      expect(compared).toBeGreaterThan(QUERIES / 10);
    });

    if (dialect === 'duckdb')
      it.each(Object.entries(FAULTS))(
        'only the policy stops a leak if %s',
        { timeout: 300_000 },
        async (_, apply) => {
          fault.apply = apply;
          fault.unconfined = true;
          const [leak = ''] = (await search(twins, dialect, 40_000, 1)).leaks;
          expect(leak).not.toBe('');
          fault.unconfined = false;
          expect(await twins.run(0, leak)).toEqual(await twins.run(1, leak));
        },
      );
  });
