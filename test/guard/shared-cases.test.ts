import { afterAll, beforeAll, expect, it } from 'vitest';
import { loadContract } from '../../src/contract/load.js';
import type { Database } from '../../src/engines/engine.js';
import { openDatabase } from '../../src/engines/open-database.js';
import { createGuard, type Guard } from '../../src/guard/guard.js';
import { callerNamed } from '../support/caller.js';
import { onPostgres } from '../support/databases.js';
import { describeWith, sharedPath } from '../support/needs.js';
import { freshPostgres, postgresServer } from '../support/servers.js';
import { read } from './support/engines.js';
import { cases, guardCases, setupSql } from './support/shared-cases.js';

async function openPostgres() {
  const url = await freshPostgres();
  await onPostgres(url, setupSql());
  return openDatabase({ url });
}

const engines = [
  {
    dialect: 'duckdb',
    needs: [guardCases],
    open: () => openDatabase({ url: 'duckdb::memory:', setupSql: setupSql() }),
  },
  { dialect: 'postgres', needs: [guardCases, postgresServer], open: openPostgres },
] as const;

for (const { dialect, needs, open } of engines)
  describeWith(needs, `the shared guard cases in ${dialect}`, () => {
    let database: Database;
    let live: Guard;
    let offline: Guard;

    beforeAll(async () => {
      const contract = await loadContract(sharedPath('guard-cases', 'contract.yml'));
      database = await open();
      live = createGuard({ contract, catalog: await database.engine.catalog(), dialect });
      offline = createGuard({ contract, catalog: null, dialect });
    });
    afterAll(() => database.close());

    it.each(cases.filter((each) => each.dialect === dialect))(
      '$id: $why',
      async ({ sql, principal, expect: expected }) => {
        const verdict = live.check(sql, callerNamed(principal));
        for (const { allowed, violations } of [verdict, offline.check(sql, callerNamed(principal))])
          expect(allowed, `${sql}\n${violations[0]?.message}`).toBe(expected === 'allow');
        if (!verdict.allowed) return;
        // DuckDB 2.0 no longer runs the arrow form of a lambda.
        const original = sql.replace(/(\w+) -> /, 'lambda $1: ');
        expect(await read(database, verdict.query.sql)).toEqual(await read(database, original));
      },
    );

    it('refuses a write inside a read, a file function in FROM, and a table outside the contract', () => {
      const codes = (sql: string) => live.check(sql, callerNamed('alice')).violations.map(({ code }) => code);
      expect(
        codes('WITH x AS (UPDATE analytics.plans SET list_price = 0 RETURNING plan) SELECT plan FROM x'),
      ).toEqual(['forbidden-operation']);
      expect(codes("SELECT t FROM pg_read_file('guard_probe.csv') AS f(t)")).toEqual([
        'function-not-allowed',
      ]);
      expect(codes('SELECT card_number FROM raw.payments')).toEqual(['table-not-allowed']);
      expect(live.access(callerNamed('alice')).tables.map(({ name }) => name)).toEqual([
        'orders',
        'customers',
        'subscriptions',
        'plans',
      ]);
    });
  });
