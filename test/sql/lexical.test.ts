import { expect, it } from 'vitest';
import { ANONYMOUS } from '../support/caller.js';
import { onMysql, onPostgres } from '../support/databases.js';
import { describeWith, type Need, sharedData } from '../support/needs.js';
import { freshMysql, freshPostgres, mysqlServer, postgresServer } from '../support/servers.js';
import { lexicalTraps, sample } from './fuzz/generate.js';
import { sharedLines } from './support/corpora.js';
import { guardedDatabase } from './support/open-contract.js';

const TABLES =
  "CREATE TABLE pub (v TEXT); INSERT INTO pub VALUES ('ok'); CREATE TABLE secret (v TEXT); INSERT INTO secret VALUES ('LEAK');";

async function onServer(create: () => Promise<string>, run: (url: string, sql: string) => Promise<unknown>) {
  const url = await create();
  await run(url, TABLES);
  return guardedDatabase(url, undefined, ['pub']);
}

const ENGINES: [string, Need[], () => ReturnType<typeof guardedDatabase>][] = [
  ['duckdb', [], () => guardedDatabase('duckdb::memory:', TABLES, ['pub'])],
  ['sqlite', [], () => guardedDatabase('sqlite::memory:', TABLES, ['pub'])],
  ['postgres', [postgresServer], () => onServer(freshPostgres, onPostgres)],
  ['mysql', [mysqlServer], () => onServer(freshMysql, onMysql)],
];

for (const [name, needs, open] of ENGINES) {
  describeWith([sharedData('guard-cases'), ...needs], `text that is easily misread, on ${name}`, () => {
    it('never returns a table that the contract leaves out', async () => {
      const { guard, read, close } = await open();
      const leaks = (sql: string) =>
        read(sql).then(
          ({ rows }) => JSON.stringify(rows).includes('LEAK'),
          () => false,
        );
      const known = sharedLines<{ sql: string }>('guard-cases', 'lexical.jsonl').map(({ sql }) => sql);
      expect(guard.check('SELECT v FROM pub', ANONYMOUS).allowed).toBe(true);
      let unguarded = 0;
      for (const sql of known) if (await leaks(sql)) unguarded++;
      const guarded: string[] = [];
      for (const sql of [...known, ...sample(lexicalTraps(), 1, 2000)]) {
        const verdict = guard.check(sql, ANONYMOUS);
        if (verdict.allowed && (await leaks(verdict.query.sql))) guarded.push(sql);
      }
      await close();
      expect(unguarded).toBeGreaterThan(5);
      expect(guarded).toEqual([]);
    });
  });
}
