import { expect, it } from 'vitest';
import { parseContract } from '../../src/index.js';
import { parseExamples } from '../../src/verify.js';
import { arrange, createdWith, ENGINES, NEEDS } from '../engines/subjects.js';
import { schemaOf } from '../gateway/shop.js';
import { FIRM, firmContract } from '../policy/firm.js';
import { countersign } from '../support/cli.js';
import { describeWith } from '../support/needs.js';
import { fileWith, verifierFor } from './setup.js';

const NO_EMAILS = ['table: S.customers, query_check: { blocked_columns: [email] }'];

const contractOn = (schema: string) =>
  `name: firm
semantic:
  allowed_tables: [{ schema: S, tables: [a, b] }]
  source: { type: yaml, inline: { relationships: [{ from: S.b.a_id, to: S.a.id }] } }
  rules: [{ name: r, description: d, enforcement: block, table: S.a, query_check: { blocked_columns: [secret] } }]
writes:
  - { name: rename, table: S.a, operation: update, key: [id], fields: { title: {} } }`.replace(
    /\bS\b/g,
    schema,
  );

for (const engine of ENGINES)
  describeWith(NEEDS[engine], `verify with no examples, on ${engine}`, () => {
    it('fails once a column that a write, a relationship or a rule names is renamed', async () => {
      const db = await createdWith(
        engine,
        'CREATE TABLE a (id INTEGER PRIMARY KEY, title TEXT, secret TEXT); CREATE TABLE b (a_id INTEGER)',
      );
      const contract = fileWith(contractOn(schemaOf(db)), 'contract.yml');
      const verify = async () => {
        const { status, stdout } = await countersign([
          'verify',
          '--contract',
          contract,
          '--db',
          db,
          '--json',
        ]);
        return { status, ...JSON.parse(stdout) };
      };
      expect(await verify()).toMatchObject({ status: 0, ok: true });
      await arrange(
        db,
        'ALTER TABLE a RENAME COLUMN title TO titel; ALTER TABLE b RENAME COLUMN a_id TO other',
      );
      expect(await verify()).toMatchObject({
        status: 1,
        startUp: { faults: [expect.stringMatching(/contract\.yml:7: .*title/)] },
        drift: { drifts: [{ kind: 'missing_column', table: 'b', column: 'a_id' }] },
      });
      await arrange(db, 'ALTER TABLE a RENAME COLUMN secret TO secrets');
      expect(await verify()).toMatchObject({
        status: 1,
        ok: false,
        startUp: { faults: [expect.stringMatching(/contract\.yml:5: /)] },
      });
    });
  });

it.each([
  ['SELECT email FROM customers', true, 'valid'],
  ['SELECT email FROM customers', 'blocked-column', 'valid'],
  ['DELETE FROM customers', true, 'valid'],
  ['SELECT email FROM customers', 'missing-filter', 'violation'],
  ['SELECT name FROM customers', true, 'violation'],
  ['SELECT emial FROM customers', true, 'violation'],
  ['SELECT nonesuch FROM products', true, 'violation'],
  ['SELECT email FROM', true, 'violation'],
  ['SELECT email FROM customers', false, 'violation'],
])('%s with expect_blocked: %s is %s', async (sql, expect_blocked, status) => {
  const contract = parseContract(firmContract('main', { rules: NO_EMAILS }));
  const verifier = await verifierFor({ contract, db: await createdWith('sqlite', FIRM), setup: undefined });
  const { results } = await verifier.validateExamples(parseExamples([{ sql, expect_blocked }]));
  expect(results[0]?.status).toBe(status);
});

it.each([
  [{ expect_blocked: 'blocked-colum' }, 'blocked-column'],
  [{ expect_blocked: true, expected: 1 }, 'no answer'],
  [{ expect_blockd: true }, 'expect_blocked'],
])('refuses the example %j', (row, message) => {
  expect(() => parseExamples([{ sql: 'SELECT 1', ...row }])).toThrow(message);
});
