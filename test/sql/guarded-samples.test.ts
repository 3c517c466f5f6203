import { afterAll, beforeAll, expect, it } from 'vitest';
import { ANONYMOUS } from '../support/caller.js';
import { describeWith } from '../support/needs.js';
import { freshMysql, freshPostgres, mysqlServer, postgresServer } from '../support/servers.js';
import { SAMPLE_TABLES, sampleQueries } from './support/fixtures.js';
import { guardedDatabase } from './support/open-contract.js';
import {
  type PlainEngine,
  plainDuckdb,
  plainMysql,
  plainPostgres,
  plainSqlite,
} from './support/plain-engines.js';

const ENGINES = [
  { dialect: 'duckdb', needs: [], create: async () => 'duckdb::memory:', connect: () => plainDuckdb() },
  { dialect: 'sqlite', needs: [], create: async () => 'sqlite::memory:', connect: () => plainSqlite() },
  { dialect: 'postgres', needs: [postgresServer], create: freshPostgres, connect: plainPostgres },
  { dialect: 'mysql', needs: [mysqlServer], create: freshMysql, connect: plainMysql },
] as const;

for (const { dialect, needs, create, connect } of ENGINES) {
  describeWith(needs, `the guard allows each construct, and keeps its result, on ${dialect}`, () => {
    let engine: PlainEngine;
    let database: Awaited<ReturnType<typeof guardedDatabase>>;
    beforeAll(async () => {
      const url = await create();
      engine = await connect(url);
      await engine.exec(SAMPLE_TABLES);
      database = await guardedDatabase(url, needs.length === 0 ? SAMPLE_TABLES : undefined, ['t', 'u']);
    });
    afterAll(() => Promise.all([engine.close(), database.close()]));

    it.each(sampleQueries(dialect))('%s', async (sql) => {
      const verdict = database.guard.check(sql, ANONYMOUS);
      if (!verdict.allowed) throw new Error(verdict.violations[0]?.message);
      // DuckDB names a subquery after its SQL, qualified tables included.
      const resultOf = async (text: string) => {
        const { columns, rows } = await engine.run(text);
        return { columns: columns.map((name) => name.replaceAll('memory.main.', '')), rows };
      };
      expect(await resultOf(verdict.query.sql)).toEqual(await resultOf(sql));
    });
  });
}
