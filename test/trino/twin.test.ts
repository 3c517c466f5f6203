// The property of test/policy/twin-databases.test.ts. Each query costs Trino a second, so there are fewer.
import { afterAll, beforeAll, expect, it, onTestFinished, vi } from 'vitest';
import { scanPlans, withoutFence } from '../policy/support/scan-plans.js';
import { openTwins, search, type Twins } from '../policy/support/search.js';
import { LONG, SEED } from '../support/long-run.js';
import { describeWith } from '../support/needs.js';
import { trinoServer } from '../support/servers.js';

vi.mock('../../src/policy/confine/scan-subquery.js', async (importOriginal) =>
  (await import('../policy/support/scan-plans.js')).watched(importOriginal),
);

const ALLOWED = Number(process.env.COUNTERSIGN_TEST_QUERIES ?? (LONG ? 5000 : 100));
const TIMEOUT = { timeout: 7_200_000 };

describeWith([trinoServer], "a policy's twin in Trino", () => {
  let twins: Twins;
  beforeAll(async () => {
    twins = await openTwins('trino');
  });
  afterAll(() => twins.close());

  it('gives the same rows, columns and failures', TIMEOUT, async () => {
    const options = { seed: SEED, allowed: ALLOWED, queriesPerWorld: 40, mostDifferences: 10 };
    const { counts, differences } = await search(twins, options);
    console.info(`Trino, seed ${SEED}:`, counts);
    expect(differences.length, JSON.stringify(differences, null, 2)).toBe(0);
    expect(counts['gave rows']).toBeGreaterThan(ALLOWED / 3);
    expect(counts['failed on a row']).toBeGreaterThan(0);
  });

  it('differs when the fence is removed: a query fails on a hidden row', TIMEOUT, async () => {
    scanPlans.fault = withoutFence;
    onTestFinished(() => {
      scanPlans.fault = null;
    });
    const { differences } = await search(twins, {
      seed: SEED,
      allowed: 1000,
      queriesPerWorld: 40,
      mostDifferences: 1,
    });
    expect(differences[0]).toMatchObject({
      got: { kind: 'failure', fault: 'runtime' },
      expected: { kind: 'rows' },
    });
  });
});
