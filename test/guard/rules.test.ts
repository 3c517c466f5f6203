import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import type { Contract } from '../../src/contract/contract.js';
import { FINDING_CODES } from '../../src/guard/codes.js';
import { createGuard } from '../../src/guard/guard.js';
import type { Catalog } from '../../src/sql/catalog.js';
import { ANONYMOUS, callerNamed } from '../support/caller.js';
import { projectRoot } from '../support/needs.js';
import { openWith } from './support/engines.js';
import { allowed, codesOf } from './support/guards.js';
import { contractOf, rule, shopContract, shopSql, TENANT } from './support/shop.js';

let catalog: Catalog;
beforeAll(async () => {
  const { database } = await openWith('duckdb', shopSql('duckdb', 0));
  catalog = await database.engine.catalog();
  await database.close();
});

const guardFor = (contract: Contract, options = {}) =>
  createGuard({ contract, catalog, dialect: 'duckdb', ...options });
const shop = (rules: object[], options = {}) =>
  guardFor(contractOf('main', ['orders', 'people', 'plans'], rules), options);

describe('callers', () => {
  const rules = [rule('tenant', null, TENANT, { blocked_principals: ['staff'] })];
  const ALL = 'SELECT id FROM orders';

  it.each(['stranger', 'constructor', 'Ann', '', null])('%j gets no rows, unless lenient', (principal) => {
    expect(codesOf(shop(rules).check(`${ALL} WHERE tenant = 'acme'`, callerNamed(principal)))).toEqual([
      'principal-not-listed',
    ]);
    expect(codesOf(shop(rules, { lenient: true }).check(ALL, callerNamed(principal)))).toEqual([]);
  });

  it('a rule with no table binds each table that has its column, and no exempt caller', () => {
    const guard = shop(rules, { lenient: true });
    expect(codesOf(guard.check(ALL, callerNamed('ann')))).toEqual(['missing-filter']);
    expect(codesOf(guard.check('SELECT id FROM plans', callerNamed('ann')))).toEqual(['table-closed']);
    expect(codesOf(guard.check('SELECT id FROM plans', callerNamed('staff')))).toEqual([]);
    expect(codesOf(guard.check(ALL, callerNamed('staff')))).toEqual([]);
    expect([
      guard.access(callerNamed('ann')).hasRowRules,
      guard.access(callerNamed('staff')).hasRowRules,
    ]).toEqual([true, false]);
    expect(guard.startupWarnings).toEqual([
      expect.stringContaining('Lenient'),
      expect.stringContaining('- main.plans'),
    ]);
  });

  it('a required filter covers joined tables only if lenient', () => {
    const required = [rule('tenant', null, { required_filter: 'tenant' })];
    const joined = "SELECT 1 FROM orders o JOIN people p ON p.id = o.person WHERE o.tenant = 'x'";
    expect(shop(required).check(joined, ANONYMOUS).violations[0]?.message).toContain(
      'give the rule a `table`',
    );
    const lenient = shop(required, { lenient: true });
    expect(codesOf(lenient.check(joined, ANONYMOUS))).toEqual([]);
    expect(codesOf(lenient.check(`${joined} UNION SELECT 1 FROM people`, ANONYMOUS))).toEqual([
      'missing-filter',
    ]);
  });
});

describe('the shape of a query', () => {
  it.each([
    ['SELECT id FROM plans LIMIT 5', true],
    ['SELECT id FROM plans OFFSET 1 FETCH FIRST 5 ROWS ONLY', true],
    ['(SELECT id FROM plans LIMIT 1) UNION (SELECT id FROM plans LIMIT 1)', true],
    ['SELECT id FROM plans LIMIT ALL', false],
    ['SELECT id FROM plans LIMIT NULL', false],
    ['SELECT id FROM plans LIMIT 100%', false],
    ['SELECT id FROM plans OFFSET 1', false],
    ['SELECT id FROM plans WHERE id IN (SELECT 1 LIMIT 1)', false],
  ])('%s has a limit: %s', (sql, limited) => {
    expect(shop([rule('limit', null, { require_limit: true })]).check(sql, ANONYMOUS).allowed).toBe(limited);
  });

  it.each([
    ['SELECT COUNT(*) FROM plans WHERE EXISTS (SELECT * FROM orders)', true],
    ['PIVOT (SELECT id, label FROM plans) ON label IN (acme) USING COUNT(*)', true],
    ['FROM plans', false],
    ['SELECT id FROM (SELECT p.* FROM plans p)', false],
    ["SELECT COLUMNS('.*') FROM plans", false],
  ])('%s names its columns: %s', (sql, named) => {
    expect(shop([rule('star', null, { no_select_star: true })]).check(sql, ANONYMOUS).allowed).toBe(named);
  });

  it('warns or logs as the rule says, and only where its table is read', () => {
    const guard = shop([
      rule('star', 'main.plans', { no_select_star: true }, { enforcement: 'warn' }),
      rule('audit', 'main.people', { blocked_columns: ['SSN'] }, { enforcement: 'log' }),
    ]);
    expect(guard.check('SELECT * FROM plans,\n people', ANONYMOUS)).toMatchObject({
      allowed: true,
      warnings: [{ code: 'select-star', rule: 'star', position: { line: 1, column: 8 } }],
      logMessages: [{ code: 'blocked-column', rule: 'audit' }],
    });
    expect(guard.check('SELECT * FROM orders', ANONYMOUS)).toMatchObject({ warnings: [], logMessages: [] });
  });

  it.each([
    ['SELECT id FROM plans WHERE now() > current_date', 'NOW()'],
    ['SELECT (SELECT current_date)', 'CURRENT_DATE'],
    ['SELECT id AS now FROM plans', null],
  ])('finds the clock in %s', (sql, clock) => {
    expect(allowed(shop([]).check(sql, ANONYMOUS)).relativeTime).toBe(clock);
  });
});

describe("a query in another dialect than the database's", () => {
  it("may name DuckDB's default database, and no other", () => {
    const guard = guardFor(shopContract('main'), {
      catalog: { ...catalog, dialect: 'postgres', database: 'shop' },
    });
    expect(codesOf(guard.check('SELECT id FROM memory.main.plans', callerNamed('ann')))).toEqual([]);
    expect(codesOf(guard.check('SELECT id FROM other.main.plans', callerNamed('ann')))).toEqual([
      'table-not-allowed',
    ]);
  });
});

describe('refusals', () => {
  it('have codes that are all documented', () => {
    const page = readFileSync(join(projectRoot, 'docs', 'guard.md'), 'utf8');
    expect(FINDING_CODES.filter((code) => !page.includes(`\`${code}\``))).toEqual([]);
  });

  it('reveal no blocked column, closed table or value of another caller', () => {
    const values = {
      required_filter_values: { column: 'tenant', values_by_principal: { ann: ['acme'], rob: ['rival'] } },
    };
    const guard = shop([
      rule('tenant', null, values),
      rule('private', 'main.people', { blocked_columns: ['ssn'] }),
    ]);
    const said = (sql: string) =>
      guard
        .check(sql, callerNamed('ann'))
        .violations.map(({ message }) => message)
        .join();
    for (const sql of [
      'SELECT * FROM people',
      'SELECT p FROM people p',
      'SELECT ssm FROM people',
      'SELECT 1 FROM vaul',
    ])
      expect(said(sql)).not.toMatch(/^$|ssn|rival|vault/);
    expect(said('SELECT nope FROM vault, people').replace('vault', 'x')).toBe(
      said('SELECT nope FROM zzzzz, people').replace('zzzzz', 'x'),
    );
    expect(said('SELECT id FROM orders o')).toContain("main.orders (as o). Add tenant = 'acme'.");
  });
});

describe('queries that would cost far more than their size', () => {
  const chain = (count: number, step: (previous: string) => string) =>
    `WITH c0 AS (SELECT id, tenant FROM orders), ${Array.from({ length: count }, (_, index) => `c${index + 1} AS (${step(`c${index}`)})`).join(', ')} SELECT id FROM c${count} WHERE tenant = 'acme'`;

  it('follows a filter through CTEs that each use the last one twice', () => {
    const guard = guardFor(shopContract('main'));
    expect(
      codesOf(
        guard.check(
          chain(2000, (last) => `SELECT * FROM ${last} UNION ALL SELECT * FROM ${last}`),
          callerNamed('ann'),
        ),
      ),
    ).toEqual([]);
    expect(
      codesOf(
        guard.check(
          chain(60, (last) => `SELECT * FROM ${last} a, ${last} b`),
          callerNamed('ann'),
        ),
      ),
    ).toEqual(['query-too-large']);
  });

  it('refuses a FROM clause that grows wide through parentheses', () => {
    const guard = guardFor(shopContract('main'));
    const joins = (from: number, count: number): string =>
      count === 1
        ? `plans p${from}`
        : `(${joins(from, count / 2)} CROSS JOIN ${joins(from + count / 2, count / 2)})`;
    const codes = (columns: number, tables: number) =>
      codesOf(
        guard.check(
          `SELECT ${Array(columns).fill('p0.id').join()} FROM ${joins(0, tables)}`,
          callerNamed('ann'),
        ),
      );
    expect(codes(1000, 512)).toEqual([]);
    expect(codes(1, 1024)).toEqual(['query-too-large']);
    expect(codes(20_000, 512)).toEqual(['query-too-large']);
  });

  it('gives up on a very long chain of stars with no catalog', () => {
    const guard = createGuard({ contract: shopContract('main'), catalog: null, dialect: 'duckdb' });
    const stars = (count: number) =>
      chain(count, (last) => `SELECT * FROM ${last}`).replace('id, tenant', '*');
    expect(codesOf(guard.check(stars(400), callerNamed('ann')))).toEqual([]);
    expect(codesOf(guard.check(stars(7000), callerNamed('ann')))).toEqual(['missing-filter']);
  });
});

describe('result checks', () => {
  function failures(check: object, rows: (string | number | null)[], { cut = false, numeric = true } = {}) {
    const guard = shop([{ ...rule('r', 'main.plans', {}), query_check: null, result_check: check }]);
    const result = { columns: [{ name: 'N', numeric }], rows: rows.map((value) => [value]), cut };
    expect(
      guard.checkResult(allowed(guard.check('SELECT 1 FROM orders', ANONYMOUS)), ANONYMOUS, result)
        .violations,
    ).toEqual([]);
    return guard.checkResult(allowed(guard.check('SELECT 1 FROM plans', ANONYMOUS)), ANONYMOUS, result)
      .violations.length;
  }

  it('compare numbers exactly, and bounds inclusively', () => {
    const check = { column: 'n', min_value: 0, max_value: '9007199254740992' };
    expect(failures(check, [0, '9007199254740992', null])).toBe(0);
    for (const value of ['9007199254740993', '-0.0000000000000000001', -1e-300, 'Infinity'])
      expect(failures(check, [1, value])).toBe(1);
    expect(failures(check, ['-1'], { numeric: false })).toBe(0);
    expect(failures({ column: 'n', not_null: true }, [1, null])).toBe(1);
  });

  it('do not take a cut result for the whole', () => {
    expect(failures({ max_rows: 2 }, [1, 2])).toBe(0);
    expect(failures({ max_rows: 2 }, [1, 2], { cut: true })).toBe(1);
    expect(failures({ max_rows: 9 }, [1, 2], { cut: true })).toBe(1);
    expect(failures({ min_rows: 3 }, [1, 2])).toBe(1);
    expect(failures({ min_rows: 3 }, [1, 2], { cut: true })).toBe(0);
  });
});
