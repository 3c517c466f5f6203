import { describe, expect, it } from 'vitest';
import type { Dialect } from '../../src/sql/dialect.js';
import { dialectSpec } from '../../src/sql/dialects/index.js';
import {
  builtinFunction,
  builtinFunctionNamed,
  builtinTableFunction,
  clockRead,
  fieldCallsFunction,
} from '../../src/sql/functions/builtins.js';
import { parseExpression } from '../../src/sql/syntax/parse.js';
import { wordSet } from '../../src/sql/word-set.js';
import { describeOn } from './support/each-engine.js';
import type { PlainEngine } from './support/plain-engines.js';

function callOf(sql: string, dialect: Dialect) {
  const expr = parseExpression(sql, dialect);
  if (expr.kind !== 'call') throw new Error(`${sql} is not a call`);
  return expr;
}

const namesFrom = async (engine: PlainEngine, sql: string) =>
  (await engine.run(sql)).rows.map(([name]) => String(name).toLowerCase());

function listed(dialect: Dialect) {
  const { scalar, aggregate, volatile, setReturning } = dialectSpec(dialect).functions.safe;
  return [...wordSet(`${scalar} ${aggregate} ${volatile} ${setReturning}`)];
}

const UNSAFE: Record<Dialect, string> = {
  duckdb: `read_csv read_text glob query query_table duckdb_settings pragma_table_info current_setting getvariable getenv stats nextval setseed sleep_ms pg_sleep
    write_log json_serialize_plan json_execute_serialized_sql pg_get_viewdef get_block_size current_query finalize checkpoint`,
  postgres: `pg_read_file pg_ls_dir pg_sleep set_config current_setting query_to_xml table_to_xml ts_stat ts_rewrite lo_import nextval pg_advisory_lock
    pg_notify pg_terminate_backend pg_relation_size pg_stat_get_live_tuples to_regclass pg_get_viewdef dblink version txid_current`,
  sqlite:
    'load_extension readfile fts3_tokenizer sqlite_log pragma_table_info dbstat rtreecheck last_insert_rowid',
  mysql:
    'sleep benchmark load_file get_lock release_lock master_pos_wait last_insert_id found_rows nextval uuid_short database version',
  bigquery: 'external_query session_user',
  snowflake: 'system$wait get_ddl result_scan identifier getvariable to_query',
};

describe('the allow-lists', () => {
  it.each(Object.entries(UNSAFE) as [Dialect, string][])(
    'hold nothing in %s that reaches past its arguments',
    (dialect, names) => {
      const calls = [...wordSet(`${names} constructor __proto__`)].map((name) =>
        callOf(`${name}(1)`, dialect),
      );
      expect(
        calls.filter((call) => builtinFunction(call, dialect) || builtinTableFunction(call, dialect)),
      ).toEqual([]);
    },
  );

  it.each<[Dialect, string, boolean]>([
    ['postgres', 'PG_CATALOG.LOWER(a)', true],
    ['postgres', 'public.lower(a)', false],
    ['postgres', '"LOWER"(a)', false],
    ['mysql', 'shop.lower(a)', false],
    ['snowflake', 'Lower(a)', true],
    ['snowflake', '"lower"(a)', false],
    ['bigquery', 'SAFE.parse_date(a, b)', true],
    ['bigquery', 'NET.HOST(a)', true],
    ['bigquery', 'SAFE.NET.HOST(a)', true],
    ['duckdb', 'a.lower()', true],
    ['duckdb', 'a.stats()', false],
    ['duckdb', "a.list_aggregate('SUM')", true],
    ['duckdb', "list_aggregate(a, 'users_own')", false],
    ['duckdb', "list_aggregate(a, 'su' || 'm')", false],
  ])('%s: %s', (dialect, sql, allowed) => {
    expect(builtinFunction(callOf(sql, dialect), dialect) !== undefined).toBe(allowed);
  });

  it("tells SQLite's two kinds of max apart", () => {
    expect(
      ['max(a)', 'max(a, b)'].map((sql) => builtinFunction(callOf(sql, 'sqlite'), 'sqlite')?.aggregate),
    ).toEqual([true, false]);
  });
});

it.each<[Dialect, string, string | null]>([
  ['postgres', 'current_date', 'CURRENT_DATE'],
  ['postgres', "date 'yesterday'", "'yesterday'::date"],
  ['postgres', "'today'::text", null],
  ['postgres', 'age(d)', 'AGE()'],
  ['postgres', 'age(d, e)', null],
  ['postgres', 'now_flag', null],
  ['mysql', 'Now(3)', 'NOW()'],
  ['mysql', 'unix_timestamp()', 'UNIX_TIMESTAMP()'],
  ['mysql', 'unix_timestamp(created_at)', null],
  ['sqlite', "date('now', '-1 day')", 'DATE()'],
  ['sqlite', "strftime('%Y')", 'STRFTIME()'],
  ['sqlite', 'date(d)', null],
  ['bigquery', "current_date('UTC')", 'CURRENT_DATE()'],
])('the clock in %s: %s', (dialect, sql, read) => {
  expect(clockRead(parseExpression(sql, dialect), dialect)).toBe(read);
});

const TABLE_CALLS = {
  duckdb: ['range(1)', 'generate_series(1, 2)', "json_each('[1]')", "json_tree('[1]')"],
  postgres: [
    'generate_series(1, 2)',
    "json_array_elements('[1]')",
    "jsonb_each_text('{}')",
    "regexp_split_to_table('a', ',')",
    "initcap('A')",
  ],
  sqlite: ["json_each('[1]')", "json_tree('[1]')"],
};

function checkTableColumns(dialect: keyof typeof TABLE_CALLS, engine: () => PlainEngine) {
  it.each(TABLE_CALLS[dialect])('knows the columns of %s', async (sql) => {
    const { columns } = await engine().run(`SELECT * FROM ${sql}`);
    expect(builtinTableFunction(callOf(sql, dialect), dialect)?.columns).toEqual(columns);
  });
}

function expectAggregatesMarked(dialect: Dialect, aggregates: string[]) {
  expect(aggregates.length).toBeGreaterThan(10);
  expect(aggregates.filter((name) => builtinFunctionNamed(name, dialect)?.aggregate === false)).toEqual([]);
}

describeOn('duckdb', 'the function list', (engine) => {
  const where = (condition: string) =>
    namesFrom(engine(), `SELECT DISTINCT function_name FROM duckdb_functions() WHERE ${condition}`);
  checkTableColumns('duckdb', engine);

  it('marks every aggregate', async () =>
    expectAggregatesMarked('duckdb', await where("function_type = 'aggregate'")));

  it('marks every volatile function', async () => {
    const volatile = await where("stability = 'VOLATILE' OR has_side_effects");
    expect(volatile.filter((name) => builtinFunctionNamed(name, 'duckdb')?.volatile === false)).toEqual([]);
  });

  it('holds no macro that runs a query or calls what is not listed', async () => {
    const known = new Set(await where('true'));
    const { rows } = await engine().run(
      "SELECT function_name, macro_definition FROM duckdb_functions() WHERE function_type = 'macro'",
    );
    const isUnlisted = (name: string) =>
      known.has(name) && !builtinFunctionNamed(name, 'duckdb') && name !== 'error';
    const reaching = rows.filter(
      ([name, body]) =>
        builtinFunctionNamed(String(name), 'duckdb') &&
        (/\bFROM\b/.test(String(body).replaceAll('DISTINCT FROM', '')) ||
          String(body)
            .match(/\w+(?="?\()/g)
            ?.some(isUnlisted)),
    );
    expect(reaching).toEqual([]);
  });
});

describeOn('postgres', 'the function list', (engine) => {
  const where = (condition: string) =>
    namesFrom(
      engine(),
      `SELECT DISTINCT proname FROM pg_proc WHERE pronamespace = 'pg_catalog'::regnamespace AND ${condition}`,
    );
  checkTableColumns('postgres', engine);

  it('marks every aggregate', async () =>
    expectAggregatesMarked('postgres', await where("prokind = 'a' AND proname !~ 'rank|cume_dist'")));

  it('marks every volatile and set-returning function', async () => {
    expect(
      (await where("provolatile = 'v'")).filter(
        (name) => builtinFunctionNamed(name, 'postgres')?.volatile === false,
      ),
    ).toEqual([]);
    expect(
      (await where('proretset')).filter(
        (name) => builtinFunctionNamed(name, 'postgres')?.setReturning === false,
      ),
    ).toEqual([]);
  });

  it('holds nothing that takes a table, needs a grant, or cannot run in a parallel worker', async () => {
    const suspects = await where(
      "('regclass'::regtype = ANY (proargtypes) OR proacl IS NOT NULL OR proparallel = 'u')",
    );
    expect(suspects.filter((name) => builtinFunctionNamed(name, 'postgres'))).toEqual([]);
  });

  it('knows each function that a field could call unsafely', async () => {
    const oneArgument =
      "pronargs >= 1 AND pronargs - pronargdefaults <= 1 AND prokind <> 'w' AND proargtypes[0] NOT IN ('internal'::regtype, 'cstring'::regtype)";
    const reaching = await where(`${oneArgument} AND provolatile <> 'i' AND proname !~ '(send|out)$'`);
    const wholeRow = await where(
      `${oneArgument} AND proargtypes[0] = ANY ('{record,anyelement,anynonarray,anycompatible,"\\"any\\""}'::regtype[]) AND proname !~ '^(count|mode|cume_dist|.*rank)$'`,
    );
    const casts = ['timestamp', 'time', 'numeric', 'xml'];
    const unsafe = reaching.filter(
      (name) => !builtinFunctionNamed(name, 'postgres') && !casts.includes(name),
    );
    expect([...unsafe, ...wholeRow].filter((name) => !fieldCallsFunction(name, 'postgres')).join(' ')).toBe(
      '',
    );
  });
});

describeOn('sqlite', 'the function list', (engine) => {
  const where = (condition: string) =>
    namesFrom(engine(), `SELECT DISTINCT name FROM pragma_function_list WHERE ${condition}`);
  checkTableColumns('sqlite', engine);

  it('holds only aggregates, and functions that SQLite itself calls innocuous', async () => {
    const innocuous = await where("flags & 0x200000 OR type <> 's'");
    expect(listed('sqlite').filter((name) => !innocuous.includes(name))).toEqual([]);
  });

  it('marks every aggregate', async () =>
    expectAggregatesMarked(
      'sqlite',
      await where(
        "type <> 's' AND name NOT GLOB '*rank' AND name NOT GLOB '*_value' AND name NOT IN ('row_number', 'cume_dist', 'ntile', 'lag', 'lead')",
      ),
    ));
});

describeOn('mysql', 'the function list', (engine) => {
  it('holds only names that the server has built in, apart from those that MySQL and MariaDB do not share', async () => {
    const unshared =
      wordSet(`add_months any_value bin_to_uuid chr crc32c grouping is_uuid json_compact json_detailed json_equals json_exists json_loose json_normalize json_query
      json_schema_valid json_storage_size lengthb median natural_sort_key nvl nvl2 percentile_cont percentile_disc regexp_like sformat st_latitude st_longitude to_char uuid_to_bin`);
    const missing: string[] = [];
    for (const name of listed('mysql').filter((name) => !unshared.has(name))) {
      const code = await engine()
        .run(`SELECT ${name}(1, 1)`)
        .then(
          () => null,
          (error) => error.code,
        );
      if (code === 'ER_SP_DOES_NOT_EXIST' || code === 'ER_FUNC_INEXISTENT_NAME_COLLISION') missing.push(name);
    }
    expect(missing.join(' ')).toBe('');
  });
});
