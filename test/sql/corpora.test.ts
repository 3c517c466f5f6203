import { expect, it } from 'vitest';
import { print } from '../../src/sql/print/print.js';
import { parse } from '../../src/sql/syntax/parse.js';
import { describeWith, sharedData } from '../support/needs.js';
import { freshPostgres, postgresServer } from '../support/servers.js';
import { compareSpider, compareTpc } from './support/compare-corpora.js';
import { corpus } from './support/corpora.js';
import { plainDuckdb, plainPostgres } from './support/plain-engines.js';

const corpora = sharedData('corpora');

describeWith([corpora], 'the corpora, through the guard', () => {
  it.each([
    ['tpch', 30],
    ['tpcds', 12],
  ])('%s gives the same columns and rows on DuckDB', async (name, rowCount) => {
    const tally = await compareTpc(name, 'duckdb::memory:', await plainDuckdb(), rowCount);
    expect(tally.faults).toEqual([]);
    expect(tally.compared).toBe(corpus(name).length);
    expect(tally.withRows).toBeGreaterThanOrEqual(tally.compared / 2);
  });

  it.each(['spider', 'spider2-sqlite'])('%s gives the same columns and rows on SQLite', async (name) => {
    const tally = await compareSpider(name);
    expect(tally.faults).toEqual([]);
    expect(tally.compared).toBe(corpus(name).length);
    expect(tally.withRows).toBeGreaterThanOrEqual(tally.compared / 2);
  });

  it.each(['spider2-bigquery', 'spider2-snowflake'])(
    'every single statement of %s parses, and so does its printed form',
    (name) => {
      const queries = corpus(name).filter(({ sql }) => !/^\s*(DECLARE|CREATE)\b/im.test(sql));
      expect(queries.length).toBeGreaterThan(80);
      for (const { sql, dialect } of queries) {
        const printed = print(parse(sql, dialect), dialect);
        expect(print(parse(printed, dialect), dialect)).toBe(printed);
      }
    },
  );
});

describeWith([corpora, postgresServer], 'the corpora on PostgreSQL', () => {
  it.each([
    ['tpch', 30],
    ['tpcds', 12],
  ])('%s gives the same columns and rows', async (name, rowCount) => {
    const url = await freshPostgres();
    const tally = await compareTpc(name, url, await plainPostgres(url), rowCount);
    expect(tally.faults).toEqual([]);
    expect(tally.withRows).toBeGreaterThan(corpus(name).length / 3);
  });
});
