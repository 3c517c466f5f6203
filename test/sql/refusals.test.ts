import { describe, expect, it } from 'vitest';
import { DIALECTS, type Dialect } from '../../src/sql/dialect.js';
import { print } from '../../src/sql/print/print.js';
import { SQL_LIMITS } from '../../src/sql/syntax/limits.js';
import { parse, parseExpression } from '../../src/sql/syntax/parse.js';
import { positionAt, SqlSyntaxError } from '../../src/sql/syntax/syntax-error.js';
import { damagedQueries, lexicalTraps, sample } from './fuzz/generate.js';

/** The refusal, or null if the text parses and prints. Any other error fails the test. */
function refusal(sql: string, dialect: Dialect = 'postgres') {
  try {
    print(parse(sql, dialect), dialect);
    return null;
  } catch (error) {
    if (error instanceof SqlSyntaxError) return error;
    throw error;
  }
}

describe('what is not one query', () => {
  it.each<[Dialect, string, string]>([
    ['postgres', '/* tidy */ delete from t', 'DELETE'],
    ['postgres', 'with gone as (delete from t returning *) select * from gone', 'DELETE'],
    ['postgres', 'with x as (select 1) update t set a = 1', 'UPDATE'],
    ['postgres', 'select * from (insert into t values (1) returning a) x', 'INSERT'],
    ['postgres', 'select a into copy from t', 'SELECT INTO'],
    ['postgres', 'select * from (select a from t for no key update) x', 'FOR UPDATE'],
    ['postgres', 'explain analyze select 1', 'EXPLAIN'],
    ['mysql', "select a from t into outfile 'f'", 'SELECT INTO'],
    ['mysql', 'select a from t lock in share mode', 'FOR SHARE'],
    ['duckdb', 'from (describe t)', 'DESCRIBE'],
    ['sqlite', 'pragma table_info(t)', 'PRAGMA'],
  ])('%s: %s', (dialect, sql, statement) => {
    expect(refusal(sql, dialect)).toMatchObject({ code: 'not-a-query', statement });
  });

  it('refuses a second statement, and names one that is no query', () => {
    expect(refusal('select 1; select 2')).toMatchObject({
      code: 'multiple-statements',
      statement: null,
      offset: 10,
    });
    expect(refusal('select 1;; drop table t')).toMatchObject({
      code: 'multiple-statements',
      statement: 'DROP',
    });
    expect(refusal("\uFEFF; select ';' ;\r\n; -- done")).toBeNull();
  });

  it('takes an expression only if nothing follows it', () => {
    expect(parseExpression("a = 'x'", 'duckdb')).toMatchObject({ kind: 'binary', operator: '=' });
    expect(() => parseExpression('a = 1) or (true', 'duckdb')).toThrow('the end of the expression');
  });
});

it.each<[Dialect, string, string]>([
  ['mysql', 'select 1 /*! + 1 */', '/*!'],
  ['mysql', 'select 1 /*M! + 1 */', '/*!'],
  ['mysql', 'select @@version', 'variable'],
  ['mysql', 'select next value for s', 'sequence'],
  ['mysql', 'select `sum`(a) from t', 'quoted function'],
  ['mysql', 'select * from t for system_time all', 'another time'],
  ['mysql', '(select a from t order by a) order by b', 'output column'],
  ['duckdb', '(select a from t limit 1) order by b', 'output column'],
  ['duckdb', "from 'rows.csv'", 'file'],
  ['duckdb', 'select #2 from t', 'position'],
  ['duckdb', "select e'\\'\u00a0'", 'space outside ASCII'],
  ['postgres', "select e'\\v'", 'versions differ'],
  ['duckdb', "select text e'\\n'", 'in this place'],
  ['duckdb', "select 1 as e'\\n'", 'in this place'],
  ['duckdb', 'select a::character.b', "after a type's name"],
  ['duckdb', 'select a$\u00a0b', 'plain space'],
  ['duckdb', 'select (a).abs(*)', 'A star'],
  ['duckdb', 'select 1 = any ([1],)', 'A list after ANY'],
  ['duckdb', 'select $$a$$b\u00a0', 'plain space'],
  ['postgres', 'select $1', 'parameter'],
  ['postgres', "select 't'::regclass", 'regclass'],
  ['postgres', `select cast('{t}' as pg_catalog."_regclass")`, 'regclass'],
  ['postgres', "select regproc 'f'", 'regproc'],
  ['postgres', 'select 1 operator(s.+) 2', 'OPERATOR'],
  ['postgres', "select * from json_to_record('{}') x(r some_table)", 'some_table'],
  ['sqlite', 'select 1 as "false" from t where a = 1 or false', 'alias false'],
  ['snowflake', 'select a from t start with a = 1 connect by a = b', 'CONNECT BY'],
])('%s refuses by name: %s', (dialect, sql, named) => {
  expect(refusal(sql, dialect)).toMatchObject({
    code: 'unsupported-syntax',
    message: expect.stringContaining(named),
  });
});

describe('parse errors', () => {
  it.each([
    '',
    '-- nothing',
    'selec 1',
    'ſelect 1',
    'select (1',
    "select 'a",
    'select 1 /* a',
    'select 1x',
    'select 1 = 1 = 1',
    'select "\0"',
    "select '\ud800'",
  ])('%j', (sql) => {
    expect(refusal(sql)?.code).toBe('parse-error');
  });

  it('says what it expected, and where', () => {
    const sql = "select '😀',\r\n  '😀' from order";
    const error = refusal(sql);
    expect(error?.message).toBe(
      'Expected a name but found "order". It is a keyword: quote it to use it as a name.',
    );
    expect(positionAt(sql, error?.offset ?? 0)).toEqual({ line: 2, column: 12 });
  });

  it.each(DIALECTS)('are the only way in which damaged %s text fails', (dialect) => {
    const texts = [...sample(damagedQueries(dialect), 1, 1500), ...sample(lexicalTraps(), 1, 1500)];
    const refused = texts.filter((sql) => refusal(sql, dialect));
    expect(refused.length).toBeGreaterThan(0);
    expect(refused.length).toBeLessThan(texts.length);
  });
});

describe('limits', () => {
  const nest = (open: string, close: string) => (times: number) =>
    `select ${open.repeat(times)}1${close.repeat(times)}`;
  const chain = (first: string, link: string) => (times: number) => first + link.repeat(times);

  it.each<[string, Dialect, (times: number) => string]>([
    ['parentheses', 'duckdb', nest('(', ')')],
    ['subqueries', 'sqlite', nest('(select ', ')')],
    ['derived tables', 'mysql', nest('* from (select ', ') x')],
    ['calls', 'postgres', nest('f(', ')')],
    ['CASE', 'postgres', nest('case when a then ', ' end')],
    ['NOT', 'postgres', nest('not ', '')],
    ['lambdas', 'duckdb', nest('lambda x: ', '')],
    ['intervals', 'mysql', nest('interval ', ' day')],
    ['sums', 'postgres', chain('select 1', '+1')],
    ['casts', 'postgres', chain('select 1', '::int')],
    ['methods', 'duckdb', chain('select (a)', '.abs()')],
    ['joins', 'sqlite', chain('select 1 from t', ' join t')],
    [
      'joins with late conditions',
      'postgres',
      (times) => `select 1 from t${' join t'.repeat(times)}${' on a'.repeat(times)}`,
    ],
    ['commas', 'postgres', chain('select 1 from t', ',t')],
    ['mixed set operations', 'postgres', chain('table t', ' union table t except table t')],
  ])('%s: 50 levels pass and 5,000 are refused', (_name, dialect, build) => {
    expect(refusal(build(50), dialect)).toBeNull();
    expect(refusal(build(5000), dialect)?.code).toBe('query-too-deep');
  });

  it.each<[Dialect, string, string]>([
    ['duckdb', 'interval ', "'1'"],
    ['mysql', '_binary ', "'a'"],
  ])('%s: a run of "%s" cannot exhaust the stack', (dialect, word, end) => {
    expect(refusal(`select ${word.repeat(25_000)}${end}`, dialect)).not.toBeNull();
  });

  it('adds up chains that are inside one another', () => {
    const sum = '+1'.repeat(100);
    expect(refusal(`select ${'('.repeat(50)}1${`${sum})`.repeat(50)}`)?.code).toBe('query-too-deep');
  });

  it.each([' or a', ' and a', ' union all select a'])('takes a flat chain of%s up to the limit', (link) => {
    expect(refusal(`select a${link.repeat(SQL_LIMITS.chain - 1)}`)).toBeNull();
    expect(refusal(`select a${link.repeat(SQL_LIMITS.chain)}`)?.code).toBe('query-too-large');
  });

  it('counts bytes, and sets no other limit on a list', () => {
    expect(refusal(`select a in (1${',1'.repeat(SQL_LIMITS.bytes / 2 - 10)})`)).toBeNull();
    expect(refusal(`select '${'é'.repeat(SQL_LIMITS.bytes / 2)}'`)?.code).toBe('query-too-large');
  });
});
