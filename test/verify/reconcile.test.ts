import { describe, expect, it } from 'vitest';
import type { Operator } from '../../src/semantic/model.js';
import { contractWith, sharedVerifier, verifierFor } from './setup.js';

const shopVerifier = sharedVerifier();

async function reconcile(operator: Operator, a: string, b: string, parent: string, rest = {}) {
  const metric = { name: 'm', decompositions: [{ operator, operands: ['a', 'b'] }] };
  const queries = { parentSql: `SELECT ${parent}`, operandSql: { a: `SELECT ${a}`, b: `SELECT ${b}` } };
  return (await shopVerifier()).reconcileDecomposition(metric, { ...queries, ...rest });
}

const modelled = (inline: object, rest: object = {}) =>
  verifierFor({ contract: contractWith({ source: { type: 'yaml', inline }, ...rest }) });

describe('reconciliation', () => {
  // biome-ignore format: one case to a line
  it.each<[Operator, string, string, string, object, object?]>([
    ['product', '4', '2675', '10700', { reconciles: true, impliedParent: 10700, operands: { a: 4, b: 2675 }, absDiff: 0, reason: null }],
    ['difference', '5', '3', '4', { reconciles: false, impliedParent: 2, actualParent: 4, absDiff: 2, relDiff: 0.5 }],
    ['ratio', '1', '3', '0.33333', { reconciles: true }],
    ['ratio', '1', '3', '0.333', { reconciles: false }],
    ['ratio', '1', '3', '0.333', { reconciles: true }, { absTol: 0.001 }],
    ['sum', '0.1', '0.2', '0.3', { reconciles: true }, { relTol: 0 }],
    ['ratio', '1', '0', '1', { reconciles: false, impliedParent: Infinity, absDiff: Infinity, relDiff: Infinity }],
    ['sum', 'NULL', '1', '1 WHERE false', { reconciles: false, impliedParent: NaN, actualParent: NaN, relDiff: NaN, reason: 'a: The query gives NULL.; m: The query gives no rows.' }],
    ['sum', 'NULL', '1', '1', { reconciles: false, impliedParent: NaN, actualParent: 1 }],
  ])('the %s of %s and %s against %s', async (operator, a, b, parent, result, options) => {
    expect(await reconcile(operator, a, b, parent, options)).toMatchObject(result);
  });

  it.each([
    [{ decomposition: 1 }, 'are 0 to 0'],
    [{ operandSql: { a: 'SELECT 1' } }, 'exactly a, b'],
    [{ parentSql: 'SELECT 1, 2' }, 'm: The query gives 2 columns'],
    [{ parentSql: 'SELECT #1 FROM shop.orders' }, 'm: '],
    [{ parentSql: 'SELECT COUNT(*) FROM information_schema.tables' }, 'm: '],
  ])('throws on %j', async (options, cause) => {
    await expect(reconcile('sum', '1', '1', '2', options)).rejects.toThrow(cause);
  });

  it("uses each metric's own SQL and tolerance, and goes on past one that fails", async () => {
    const sum = (name: string, reconcile: object) => ({
      name,
      reconcile,
      decompositions: [{ operator: 'sum', operands: ['a', 'b'] }],
    });
    const verifier = await modelled({
      metrics: [
        { name: 'a', reconcile: { sql: 'SELECT 1' } },
        { name: 'b' },
        sum('lacking', { sql: 'SELECT 3' }),
        sum('stray', { sql: 'SELECT 3', operands: { b: 'SELECT 2', c: 'SELECT 2' } }),
        sum('off', { sql: 'SELECT 4', operands: { b: 'SELECT 2' } }),
        sum('loose', { sql: 'SELECT 4', operands: { b: 'SELECT 2' }, rel_tol: 0.25 }),
      ],
    });
    expect(await verifier.reconcileMetrics()).toMatchObject({
      ok: false,
      results: [
        { status: 'error', reason: expect.stringContaining('no query for b') },
        { status: 'error', reason: expect.stringContaining('names c') },
        { status: 'mismatch' },
        { status: 'reconciles' },
      ],
    });
  });
});

describe('schema drift', () => {
  const table = (schema: string, name: string, ...columns: object[]) => ({ schema, table: name, columns });

  it('names what is gone, once each and in order', async () => {
    const verifier = await modelled(
      {
        tables: [
          table(
            'SHOP',
            'Orders',
            { name: 'id', type: 'TEXT' },
            { name: 'gone' },
            { name: 'Total' },
            { name: 'net', expression: 'total / 2' },
          ),
          table('shop', 'dropped', { name: 'id' }),
        ],
      },
      {
        allowed_tables: [
          { schema: 'shop', tables: ['ORDERS', 'dropped', 'customers'] },
          { schema: 'old', tables: ['a', 'b'] },
        ],
      },
    );
    expect(await verifier.checkSchemaDrift()).toMatchObject({
      ok: false,
      tablesChecked: 3,
      columnsChecked: 3,
      unchecked: [],
      drifts: [
        { kind: 'missing_schema', schema: 'old', table: null },
        { kind: 'case_mismatch', column: 'Total', liveName: 'total' },
        { kind: 'missing_column', column: 'gone' },
        { kind: 'missing_table', table: 'dropped', column: null },
      ],
    });
  });

  it('checks what a wildcard allows', async () => {
    const verifier = await modelled(
      { tables: [table('shop', 'orders', { name: 'gone' }), table('shop', 'dropped')] },
      { allowed_tables: [{ schema: 'shop', tables: ['*'] }] },
    );
    expect((await verifier.checkSchemaDrift()).drifts).toMatchObject([
      { table: 'dropped' },
      { column: 'gone' },
    ]);
  });

  it('is not ok if none of the described tables is allowed', async () => {
    const verifier = await modelled({ tables: [table('dev', 'orders', { name: 'id' })] });
    expect(await verifier.checkSchemaDrift()).toMatchObject({
      ok: false,
      drifts: [],
      unchecked: [{ table: null }],
    });
  });
});

it('finds reviews that are overdue', async () => {
  const { findStale } = await shopVerifier();
  expect(findStale({ now: new Date('2027-03-01') })).toEqual([]);
  expect(findStale({ now: new Date('2027-03-02') })[0]).toMatchObject({ name: 'revenue', age_days: 91 });
});
