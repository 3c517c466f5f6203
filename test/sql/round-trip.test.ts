import { beforeAll, describe, expect, it } from 'vitest';
import { DIALECTS } from '../../src/sql/dialect.js';
import { print } from '../../src/sql/print/print.js';
import { outputName } from '../../src/sql/syntax/names.js';
import { parse } from '../../src/sql/syntax/parse.js';
import { describeOn, ENGINE_DIALECTS } from './support/each-engine.js';
import { SAMPLE_TABLES, sampleQueries } from './support/fixtures.js';

for (const dialect of ENGINE_DIALECTS) {
  describeOn(dialect, 'printed SQL gives the columns and rows of the original', (engine) => {
    beforeAll(() => engine().exec(SAMPLE_TABLES));

    it.each(sampleQueries(dialect))('%s', async (sql) => {
      const original = await engine().run(sql);
      const tree = parse(sql, dialect);
      expect(await engine().run(print(tree, dialect))).toEqual(original);

      const names =
        tree.body.kind === 'select' ? tree.body.items.map((item) => outputName(item, dialect)) : [];
      if (dialect !== 'duckdb' && names.length > 0 && !names.includes(null)) {
        const fold = (name: string | null) => (dialect === 'sqlite' ? name?.toLowerCase() : name);
        expect(names.map(fold)).toEqual(original.columns.map(fold));
      }
    });
  });
}

describe.each(DIALECTS)('%s', (dialect) => {
  it.each(sampleQueries(dialect))('prints its own output unchanged: %s', (sql) => {
    const printed = print(parse(sql, dialect), dialect);
    const again = print(parse(printed, dialect), dialect);
    expect(again).toBe(printed);
  });
});
