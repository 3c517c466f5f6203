import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { Dialect } from '../../src/sql/dialect.js';
import { print } from '../../src/sql/print/print.js';
import { quoteName, quoteString } from '../../src/sql/print/quote.js';
import { forEachChild } from '../../src/sql/syntax/children.js';
import { SQL_LIMITS } from '../../src/sql/syntax/limits.js';
import { parse, parseExpression } from '../../src/sql/syntax/parse.js';
import type { Expr } from '../../src/sql/syntax/tree.js';
import { describeOn, ENGINE_DIALECTS } from './support/each-engine.js';

it.each<[Dialect, string, string]>([
  ['postgres', 'select A, "B" /* c */ from T -- d', 'SELECT "a", "B" FROM "t"'],
  ['postgres', "select $q$a'b$q$, 'c'\n'd', 'e\\'", `SELECT 'a''b', 'cd', E'e\\\\'`],
  ['postgres', 'select a or b and not c = - -1', 'SELECT "a" OR ("b" AND (NOT ("c" = (-(-1)))))'],
  [
    'duckdb',
    'select list_filter(l, x -> x > 1), j -> 1',
    'SELECT list_filter("l", lambda "x": ("x" > 1)), "j" -> 1',
  ],
  ['mysql', 'select "a\\"b" as x from T where a || b', "SELECT 'a\"b' AS `x` FROM `T` WHERE `a` OR `b`"],
  [
    'mysql',
    "select j->>'$.a' a, 1 member of (j) b from t",
    "SELECT `j` ->> '$.a' AS `a`, 1 MEMBER OF (`j`) AS `b` FROM `t`",
  ],
  [
    'mysql',
    "select 1 from t where match (s) against ('a' in boolean mode)",
    "SELECT 1 FROM `t` WHERE MATCH (`s`) AGAINST ('a' IN BOOLEAN MODE)",
  ],
  ['duckdb', "pivot t on s in (x, 'y')", `PIVOT "t" ON "s" IN ('x', 'y')`],
  ['duckdb', "unpivot t on 'a', b", 'UNPIVOT "t" ON "a", "b" INTO NAME "name" VALUE "value"'],
  ['snowflake', 'select a offset from db..t', 'SELECT "A" AS "OFFSET" FROM "DB"."PUBLIC"."T"'],
  ['duckdb', 'select - * from t', 'SELECT - * FROM "t"'],
  ['postgres', 'select 1 group by (cube(1)), cube(2)', 'SELECT 1 GROUP BY "cube"(1), CUBE (2)'],
  ['snowflake', 'select v:Key, "b" from t', 'SELECT "V":"Key", "b" FROM "T"'],
  ['bigquery', "select r'\\d' from `p.d`.t", "SELECT '\\\\d' FROM `p.d`.`t`"],
  [
    'bigquery',
    'select `d.t`.a, x from `d.t`, unnest(b) x',
    'SELECT `d.t`.`a`, `x` FROM `d.t`, unnest(`b`) AS `x`',
  ],
  ['bigquery', 'select 1 from my-project-1.d.t_*', 'SELECT 1 FROM `my-project-1`.`d`.`t_*`'],
])('%s prints %s', (dialect, sql, printed) => {
  expect(print(parse(sql, dialect), dialect)).toBe(printed);
});

describe('forEachChild', () => {
  it('reaches every column of an expression', () => {
    const sql = `f(c1, c2 order by c3) filter (where c4) over (partition by c5 order by c6 rows c7 preceding) between c8::int and -(c9).x
      or c10 in (c11) or c12 = any (c13) or c14 in (select 1) or [c15 for x in c16 if c17][c18] like c19 escape c20
      or columns(* replace (c21 as x))`;
    const found: string[] = [];
    const visit = (expr: Expr) =>
      expr.kind === 'column' ? found.push(expr.parts[0]?.name ?? '') : forEachChild(expr, visit);
    visit(parseExpression(sql, 'duckdb'));
    expect(found).toEqual(sql.match(/c\d+/g));
  });
});

const awkwardText = fc.string({
  unit: fc.constantFrom(...'\'"`\\$%_?-/*#;[]\n\r\x1a é\u00a0\u200ban0'),
  minLength: 1,
  maxLength: 8,
});

for (const dialect of ENGINE_DIALECTS) {
  describeOn(dialect, 'quoting', (engine) => {
    it('carries any text through the engine and through the lexer', async () => {
      for (const text of fc.sample(awkwardText, { seed: 1, numRuns: 200 })) {
        const name = `a${text}z`;
        const sql = `SELECT ${quoteString(text, dialect)} AS ${quoteName(name, dialect)}`;
        expect(await engine().run(sql)).toEqual({ columns: [name], rows: [[text]] });
        expect(print(parse(sql, dialect), dialect)).toBe(sql);
      }
    });

    it('runs the longest chain of OR', async () => {
      const terms = Array.from({ length: SQL_LIMITS.chain }, (_, index) => `a = ${index}`);
      const sql = `SELECT 'found' FROM (SELECT ${SQL_LIMITS.chain - 1} AS a) t WHERE ${terms.join(' OR ')}`;
      expect((await engine().run(print(parse(sql, dialect), dialect))).rows).toEqual([['found']]);
    });
  });
}
