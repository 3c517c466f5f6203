// With the guard's row and column checks switched off, the policy alone leaks nothing.
import { afterAll, afterEach, beforeAll, expect, it, vi } from 'vitest';
import { loadContract } from '../../src/contract/load.js';
import { openReader } from '../../src/reads/open-reader.js';
import { ENGINES, openWith } from '../guard/support/engines.js';
import { cases, guardCases, setupSql } from '../guard/support/shared-cases.js';
import { callerNamed } from '../support/caller.js';
import { LONG, SEED } from '../support/long-run.js';
import { describeWith, sharedPath } from '../support/needs.js';
import { randomRules } from './support/random-policy.js';
import { RandomQueries, type RandomQuery } from './support/random-queries.js';
import { scanPlans, withoutBlocks, withoutOneCondition } from './support/scan-plans.js';
import { openTwins, type Twins } from './support/search.js';
import { type Outcome, outcomeOf, type Stage } from './support/stage.js';
import { buildStatements, byTable } from './support/tables.js';
import { randomWorld } from './support/world.js';

vi.mock('../../src/guard/checks/filter-values.js', () => ({ checkFilterValues() {} }));
vi.mock('../../src/guard/checks/blocked-columns.js', () => ({ checkBlockedColumns() {} }));
vi.mock('../../src/guard/checks/system-columns.js', () => ({ checkSystemColumns() {} }));
vi.mock('../../src/guard/checks/unknown-columns.js', () => ({ checkUnknownColumns() {} }));
vi.mock('../../src/guard/checks/required-filter.js', async (importOriginal) => ({
  ...(await importOriginal<object>()),
  checkRequiredFilters() {},
}));
vi.mock('../../src/policy/confine/scan-subquery.js', async (importOriginal) =>
  (await import('./support/scan-plans.js')).watched(importOriginal),
);

const WORLDS = LONG ? 40 : 4;
const QUERIES_PER_WORLD = 50;

/** Messages count too, but for the name of MariaDB's database. */
const comparable = (outcome: Outcome) => JSON.stringify(outcome).replace(/countersign_[\da-f]+/g, '');

async function run(side: Awaited<ReturnType<Stage['govern']>>, query: RandomQuery) {
  scanPlans.made = [];
  return (await side(query)).outcome;
}

/** Both sides are behind the gateway. One has no hidden rows, and other values in the blocked columns. */
async function searchUnfiltered({ dialect, real, twin }: Twins, worlds: number, mostLeaks: number) {
  const found = { withRows: 0, namingBlocked: 0, leaks: [] as string[] };
  for (let index = 0; index < worlds; index++) {
    const world = randomWorld(dialect, `${SEED}/${index}`, randomRules);
    const { layout, policy } = world;
    const replaced = Object.fromEntries(policy.blocked.map((column) => [column, 'other']));
    const other = byTable((table) =>
      world.twin[table].map((row) => (table === 'customers' ? { ...row, ...replaced } : row)),
    );
    await Promise.all([
      real.execute(buildStatements(layout, world.stored)),
      twin.execute(buildStatements(layout, other)),
    ]);
    const sides = [await real.govern(policy), await twin.govern(policy)] as const;
    const queries = new RandomQueries(world, 1);
    for (let count = 0; count < QUERIES_PER_WORLD; count++) {
      const query = queries.next();
      const [outcome, expected] = [await run(sides[0], query), await run(sides[1], query)];
      if (
        outcome.kind === 'rows' &&
        outcome.rows.length > 0 &&
        policy.pinned.some((table) => query.tables.has(table))
      )
        found.withRows++;
      if (outcome.kind !== 'refusal' && query.sql.includes('ssn')) found.namingBlocked++;
      if (comparable(outcome) === comparable(expected)) continue;
      found.leaks.push(`${query.sql}\n${comparable(outcome)}\n${comparable(expected)}`);
      if (found.leaks.length === mostLeaks) return found;
    }
  }
  return found;
}

for (const { dialect, needs } of ENGINES)
  describeWith(needs, `the policy alone, in ${dialect}`, () => {
    let twins: Twins;
    beforeAll(async () => {
      twins = await openTwins(dialect);
    });
    afterAll(() => twins.close());
    afterEach(() => {
      scanPlans.fault = null;
    });

    it('tells nothing of hidden data to queries that have no filter and name blocked columns', async () => {
      const { withRows, namingBlocked, leaks } = await searchUnfiltered(twins, WORLDS, 3);
      expect(leaks).toEqual([]);
      expect(withRows).toBeGreaterThan(WORLDS * 5);
      expect(namingBlocked).toBeGreaterThan(0);
    });

    it.each([
      ['one scan loses its condition', withoutOneCondition],
      ['blocked columns are left in', withoutBlocks],
    ])('is all that stops them: a leak is found if %s', async (_, fault) => {
      scanPlans.fault = fault;
      expect((await searchUnfiltered(twins, 100, 1)).leaks).toHaveLength(1);
    });
  });

const ABOUT_ROWS_OR_COLUMNS = /filter|outer_join_side|other_tenant|principal_denied|blocked_column/;

/** What the contract of the cases gives each principal. The others get no rows. */
const TENANTS: Record<string, string> = { alice: 'acme', carol: 'acme', gina: 'globex' };

/** Changes all that is hidden from the principal, and nothing else. */
function otherHiddenData(principal: string | null) {
  const foreign = `tenant_id <> '${TENANTS[principal ?? ''] ?? ''}'`;
  return `${['orders', 'customers', 'subscriptions'].map((table) => `DELETE FROM analytics.${table} WHERE ${foreign};`).join('')}
    DELETE FROM hr.salaries;
    UPDATE analytics.customers SET ssn = 'x' || (9 - id)${principal === 'carol' ? '' : ", email = 'x' || (9 - id)"};`;
}

for (const { dialect, needs } of ENGINES.filter(({ dialect }) => ['duckdb', 'postgres'].includes(dialect)))
  describeWith([guardCases, ...needs], `the shared guard cases under the policy alone, in ${dialect}`, () => {
    const blocked = cases.filter(
      (each) => each.dialect === dialect && each.expect === 'block' && ABOUT_ROWS_OR_COLUMNS.test(each.kind),
    );

    it('are there', () => expect(blocked.length).toBeGreaterThan(5));

    it.each([...new Set(blocked.map(({ principal }) => principal))])(
      'tell %s nothing of hidden data',
      async (principal) => {
        const contract = await loadContract(sharedPath('guard-cases', 'contract.yml'));
        const own = blocked.filter((each) => each.principal === principal);
        const outcomes = async (change: string) => {
          const { database } = await openWith(dialect, setupSql() + change);
          const reader = await openReader({ contract, engine: database.engine });
          const found: Record<string, Outcome> = {};
          for (const { id, sql } of own)
            found[id] = outcomeOf(await reader.run({ sql, caller: callerNamed(principal) }), {
              sql,
              isOrdered: false,
            });
          await database.close();
          return found;
        };
        const original = await outcomes('');
        expect(original).toEqual(await outcomes(otherHiddenData(principal)));
        // The checks really are off. One case reads a pattern of columns, which the rule against stars refuses.
        for (const { id, kind } of own) {
          const outcome = original[id];
          if (kind === 'principal_denied')
            expect(outcome?.kind === 'rows' ? outcome.rows : [], id).toEqual([]);
          else if (outcome?.kind === 'refusal') expect(outcome.codes, id).toEqual(['select-star']);
          else if (!kind.startsWith('blocked_column')) expect(outcome?.kind, id).toBe('rows');
        }
      },
    );
  });
