import { isDeepStrictEqual } from 'node:util';
import { beforeAll, describe, expect, it } from 'vitest';
import { print } from '../../src/sql/print/print.js';
import { parse } from '../../src/sql/syntax/parse.js';
import { SqlSyntaxError } from '../../src/sql/syntax/syntax-error.js';
import { compare, FAULTS, fuzz } from './fuzz/compare.js';
import { damagedQueries, lexicalTraps, operatorRuns, sample } from './fuzz/generate.js';
import { postgresOracle } from './fuzz/oracles.js';
import { describeOn } from './support/each-engine.js';
import { SAMPLE_TABLES } from './support/fixtures.js';

describe("against the engine's own parser", () => {
  it.each(['postgres', 'duckdb'] as const)(
    '%s reads the printed SQL as it reads the original',
    async (dialect) => {
      const outcomes = await fuzz(dialect, 1, 500);
      expect(FAULTS.flatMap((fault) => outcomes.get(fault) ?? [])).toEqual([]);
      expect(outcomes.get('agree')?.length).toBeGreaterThan(200);
    },
  );

  it.each([
    ['SELECT 1 + 2 * 3', 'SELECT (1 + 2) * 3', 'changes the meaning'],
    ['SELECT 1', 'SELECT 1 FROM secret', 'hides a table'],
    ['SELECT 1', 'SELECT (', 'prints what the engine refuses'],
  ])('notices a printer that turns %s into %s', async (sql, printed, fault) => {
    expect(await compare(sql, 'postgres', await postgresOracle(), () => printed)).toBe(fault);
  });
});

// These engines show no tree, so the rows are compared.
for (const dialect of ['sqlite', 'mysql'] as const) {
  describeOn(dialect, 'generated text gives the same rows once printed', (engine) => {
    beforeAll(() =>
      engine().exec(
        `${SAMPLE_TABLES} CREATE TABLE pub AS SELECT 'ok' AS v; CREATE TABLE secret AS SELECT 'other' AS v;`,
      ),
    );

    it.each([
      ['operators', operatorRuns(dialect, ['0', '1', '2', '5', 'NULL', "'3'"])],
      ['quotes and comments', lexicalTraps()],
      // A damaged recursion may never end, and a clock gives other rows each time.
      ['damaged queries', damagedQueries(dialect).filter((sql) => !/\br\(n\)|current_timestamp/.test(sql))],
    ])('%s', async (_name, generator) => {
      const rowsOf = (sql: string) =>
        engine()
          .run(sql)
          .then(
            ({ rows }) => rows,
            () => null,
          );
      const differing: string[] = [];
      let compared = 0;
      for (const sql of sample(generator, 1, 1500)) {
        let printed: string;
        try {
          printed = print(parse(sql, dialect), dialect);
        } catch (error) {
          if (error instanceof SqlSyntaxError) continue;
          throw error;
        }
        const original = await rowsOf(sql);
        if (!original) continue;
        compared++;
        if (!isDeepStrictEqual(await rowsOf(printed), original)) differing.push(sql);
      }
      expect(differing).toEqual([]);
      expect(compared).toBeGreaterThan(20);
    });
  });
}
