// A caller's query behaves as it would on a database that holds only that caller's rows, already masked.
import { afterAll, afterEach, beforeAll, expect, it, vi } from 'vitest';
import { ENGINES } from '../guard/support/engines.js';
import { LONG, SEED } from '../support/long-run.js';
import { describeWith } from '../support/needs.js';
import { openRowSecurity } from './support/row-security.js';
import {
  type Fault,
  PATHS,
  scanPlans,
  withoutFence,
  withoutMasks,
  withoutOneCondition,
} from './support/scan-plans.js';
import { openTwins, search, type Twins } from './support/search.js';

vi.mock('../../src/policy/confine/scan-subquery.js', async (importOriginal) =>
  (await import('./support/scan-plans.js')).watched(importOriginal),
);

const ALLOWED = Number(process.env.COUNTERSIGN_TEST_QUERIES ?? (LONG ? 100_000 : 500));
const QUERIES_PER_WORLD = LONG ? 150 : 50;
const TIMEOUT = LONG ? 7_200_000 : 300_000;

for (const { dialect, needs } of ENGINES)
  describeWith(needs, `a policy's twin in ${dialect}`, () => {
    let twins: Twins;
    beforeAll(async () => {
      twins = await openTwins(dialect);
    });
    afterAll(() => twins.close());
    afterEach(() => {
      scanPlans.fault = null;
    });

    it('gives the same rows, columns and failures', { timeout: TIMEOUT }, async ({ onTestFinished }) => {
      const rowSecurity = dialect === 'postgres' ? await openRowSecurity() : undefined;
      onTestFinished(() => rowSecurity?.close());
      const { counts, differences } = await search(twins, {
        seed: SEED,
        allowed: ALLOWED,
        queriesPerWorld: QUERIES_PER_WORLD,
        mostDifferences: LONG ? 30 : 3,
        rowSecurity,
      });
      if (LONG) console.info(`${dialect}, seed ${SEED}:`, counts);
      expect(differences.length, JSON.stringify(differences, null, 2)).toBe(0);

      expect(counts['gave rows']).toBeGreaterThan(ALLOWED / 3);
      expect(counts.invalid ?? 0).toBeLessThan(ALLOWED / 50);
      const oracles = rowSecurity ? ['compared with row-level security'] : [];
      for (const label of ['failed on a row', ...Object.keys(PATHS), ...oracles])
        expect(counts[label] ?? 0, label).toBeGreaterThanOrEqual(ALLOWED / 100);
    });

    async function firstDifference(fault: Fault) {
      scanPlans.fault = fault;
      const options = { seed: SEED, allowed: 20_000, queriesPerWorld: 50, mostDifferences: 1 };
      return (await search(twins, options)).differences[0];
    }

    it('differs when the fence is removed: a query fails on a hidden row', async () => {
      expect(await firstDifference(withoutFence)).toMatchObject({
        got: { kind: 'failure', fault: 'runtime' },
        expected: { kind: 'rows' },
      });
    });

    it.each([
      ['the policy on one scan', withoutOneCondition],
      ['a mask', withoutMasks],
    ])('differs when %s is removed', async (_, fault) => {
      expect(await firstDifference(fault)).toMatchObject({ expected: { kind: 'rows' } });
    });
  });
