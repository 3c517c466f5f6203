// A policy that grants everything changes no result.
import { expect, it } from 'vitest';
import { ROW_ALIAS } from '../../src/policy/names.js';
import { bind } from '../../src/sql/bind/bind.js';
import { createSchema, type Schema } from '../../src/sql/bind/schema.js';
import type { Dialect } from '../../src/sql/dialect.js';
import { print } from '../../src/sql/print/print.js';
import { literal } from '../../src/sql/syntax/build.js';
import { parse } from '../../src/sql/syntax/parse.js';
import { type Comparison, compareSpider, compareTpc } from '../sql/support/compare-corpora.js';
import { corpus } from '../sql/support/corpora.js';
import { plainDuckdb, plainPostgres } from '../sql/support/plain-engines.js';
import { describeWith, sharedData } from '../support/needs.js';
import { freshPostgres, postgresServer } from '../support/servers.js';

const POLICIES = [
  { policy: 'TRUE', wraps: false, where: () => 'TRUE' },
  {
    policy: 'a condition that every row meets',
    wraps: true,
    where: (column: string) => `"${column}" IS NULL OR "${column}" = "${column}"`,
  },
];

const TPC_ROWS: Record<string, number> = { tpch: 30, tpcds: 12 };

const RUNS = [
  {
    dialect: 'duckdb',
    names: ['tpch', 'tpcds'],
    needs: [],
    compare: async (name: string, comparison: Comparison) =>
      compareTpc(name, 'duckdb::memory:', await plainDuckdb(), TPC_ROWS[name] ?? 0, comparison),
  },
  {
    dialect: 'postgres',
    names: ['tpch', 'tpcds'],
    needs: [postgresServer],
    compare: async (name: string, comparison: Comparison) => {
      const url = await freshPostgres();
      return compareTpc(name, url, await plainPostgres(url), TPC_ROWS[name] ?? 0, comparison);
    },
  },
  { dialect: 'sqlite', names: ['spider', 'spider2-sqlite'], needs: [], compare: compareSpider },
] as const;

/** Orders by every column. SQLite also lets a query select a column of any one row in a group, so that is grouped. */
function withoutTies(sql: string, width: number, dialect: Dialect) {
  const query = parse(sql, dialect);
  const positions = Array.from({ length: width }, (_, index) => ({
    expr: literal('number', String(index + 1)),
    modifiers: '',
  }));
  let { body } = query;
  if (body.kind === 'select' && body.groupBy && dialect === 'sqlite') {
    const columns = body.items.flatMap(({ expr }) => (expr.kind === 'column' ? expr : []));
    body = { ...body, groupBy: { ...body.groupBy, items: [...body.groupBy.items, ...columns] } };
  }
  return print({ ...query, body, orderBy: [...query.orderBy, ...positions] }, dialect);
}

for (const { dialect, names, needs, compare } of RUNS)
  describeWith([sharedData('corpora'), ...needs], `the corpora on ${dialect}`, () => {
    for (const name of names)
      it.each(POLICIES)(`${name} gives the same columns and rows under $policy`, async ({ where, wraps }) => {
        let schema: Schema;
        const scans = { wrapped: 0, bare: 0 };
        const tally = await compare(name, {
          accessFor(catalog) {
            schema = createSchema(dialect, catalog, catalog.tables);
            const rows = catalog.tables.map((table) => ({
              table: `${table.schema}.${table.name}`,
              where: where(table.columns[0]?.name ?? ''),
            }));
            return { rows };
          },
          onAllowed({ sql }) {
            for (const { ref } of bind(parse(sql, dialect), schema).scans)
              scans[ref.alias?.name.name.startsWith(ROW_ALIAS) ? 'wrapped' : 'bare']++;
          },
          ...(wraps && { withoutTies: (sql, width) => withoutTies(sql, width, dialect) }),
        });

        expect(tally.faults).toEqual([]);
        expect(tally.compared).toBe(corpus(name).length);
        expect(tally.withRows).toBeGreaterThan(tally.compared / 3);
        expect(scans[wraps ? 'bare' : 'wrapped']).toBe(0);
        expect(scans[wraps ? 'wrapped' : 'bare']).toBeGreaterThan(tally.compared);
      });
  });
