import { createHmac } from 'node:crypto';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect, it, onTestFinished } from 'vitest';
import { CallerError, openGateway, parseContract } from '../../src/index.js';
import { openVerifier, parseExamples } from '../../src/verify.js';
import { CONTRACT, CUSTOMERS, chainShop, HASHED, LONG_ID, namesIn, SALARIES } from '../support/chain-shop.js';
import { countersign } from '../support/cli.js';

const maskKey = 'a key for the tests alone';

async function open(contractText?: string) {
  const shop = await chainShop(contractText);
  const gateway = await openGateway({ ...shop, maskKey });
  onTestFinished(() => gateway.close());
  return { ...shop, gateway };
}

const manager = (...store_ids: (number | bigint)[]) => ({ roles: ['manager'], attributes: { store_ids } });

it('gives sessions of one principal the rows of their own attributes', async () => {
  const { gateway } = await open();
  const read = async (claims: object) =>
    namesIn(
      (await gateway.session({ principal: 'ana', ...claims }).call('run_query', { sql: CUSTOMERS })).data,
    );
  expect(await read(manager(1))).toEqual(['Ana']);
  expect(await read(manager(2, BigInt(LONG_ID)))).toEqual(['Bo', 'Di']);
  expect(await read({ roles: ['partner'], tenant: 'south' })).toEqual(['Di', 'Ed']);
  expect(await read({ roles: ['partner'], tenant: 'north' })).toEqual(['Ana', 'Bo']);
});

it('shows a session its roles and attributes, as copies', async () => {
  const { gateway } = await open();
  const session = gateway.session({
    roles: ['manager', 'a', 'a'],
    attributes: { store_ids: 1, region: null },
  });
  expect([session.roles, session.attributes]).toEqual([['a', 'manager'], { store_ids: ['1'] }]);
  (session.attributes.store_ids as string[]).push('2');
  expect(namesIn((await session.call('run_query', { sql: CUSTOMERS })).data)).toEqual(['Ana']);
});

it.each([
  { attributes: { store_ids: '1 OR TRUE' } },
  { attributes: { store_ids: 2 ** 53 } },
  { attributes: { stores: 1 } },
  { roles: 'manager' },
])('refuses a session for %j', async (claims) => {
  const { gateway } = await open();
  expect(() => gateway.session(claims as never)).toThrow(CallerError);
});

it('offers tables and writes to a listed role or a listed principal', async () => {
  const { gateway } = await open();
  const offer = async (claims: object) => {
    const { tools, prompt, call } = gateway.session(claims);
    const { refusal } = await call('run_query', { sql: SALARIES });
    return [!refusal, tools.some(({ name }) => name === 'set_salary'), prompt.includes('set_salary')];
  };
  expect(await offer({ principal: 'eve', roles: ['hr'] })).toEqual([true, true, true]);
  expect(await offer({ principal: 'eve', roles: ['HR'] })).toEqual([false, false, false]);
  expect(await offer({ principal: 'boss' })).toEqual([true, false, false]);
});

it("keeps a principal's budget across roles, and anonymous callers' budgets apart", async () => {
  const { gateway } = await open();
  for (const principal of ['ana', null])
    await gateway.session({ principal, ...manager(1) }).recordTokens(400);
  const left = async (claims: object) => (await gateway.session(claims).remaining()).tokens_remaining;
  expect(await left({ principal: 'ana', roles: ['hr'] })).toBe(600);
  expect([await left(manager(1)), await left(manager(2)), await left({})]).toEqual([600, 1000, 1000]);
});

it('records the roles and attributes of each read and refusal, in a chain that verifies', async () => {
  const { gateway, docket } = await open();
  const session = gateway.session(manager(2, 1));
  for (const sql of [CUSTOMERS, SALARIES]) await session.call('run_query', { sql });
  await gateway.session().call('run_query', { sql: 'SELECT price FROM main.products' });
  await gateway.close();
  const { stdout } = await countersign(['audit', 'export', '--docket', docket]);
  const records = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const detail = { roles: ['manager'], attributes: { store_ids: ['1', '2'] } };
  expect(records).toMatchObject([{ kind: 'read', detail }, { kind: 'refusal', detail }, { kind: 'read' }]);
  expect(Object.keys(records[2].detail)).toEqual(['tool', 'sql', 'rowCount', 'tables', 'database']);
  expect((await countersign(['audit', 'verify', '--docket', docket])).status).toBe(0);
});

it("gives a host's own tool the caller's rows, and never a query that needs the mask key", async () => {
  const { gateway, db } = await open(HASHED);
  const own = new DatabaseSync(db.slice('sqlite:'.length));
  onTestFinished(() => own.close());
  const given: string[] = [];
  const tool = gateway.session(manager(2)).guard({
    name: 'chart',
    description: 'Draws.',
    run(sql) {
      given.push(sql);
      return own.prepare(sql).all();
    },
  });
  const { text, data } = await tool.call({ sql: 'SELECT id FROM customers' });
  expect(data).toMatchObject({ output: '[{"id":2}]', filtered: ['main.customers'] });
  expect(text).toContain('"filtered":["main.customers"]');
  expect((await tool.call({ sql: 'SELECT id FROM products' })).text).toBe('[{"id":1}]');
  expect(await tool.call({ sql: CUSTOMERS })).toMatchObject({
    refusal: { kind: 'blocked' },
    text: expect.stringContaining('Use run_query.'),
  });
  expect(given).toHaveLength(2);
});

it('checks the answer of an example that reads a hashed column', async () => {
  const verifier = await openVerifier({ ...(await chainShop(HASHED)), maskKey });
  onTestFinished(() => verifier.close());
  const expected_rows = [[createHmac('sha256', maskKey).update('Bo').digest('hex'), 2]];
  const examples = parseExamples([{ sql: 'SELECT name, id FROM customers', ...manager(2), expected_rows }]);
  const { results } = await verifier.checkExampleAnswers(await verifier.validateExamples(examples));
  expect(results).toMatchObject([{ status: 'match' }]);
});

it("reconciles a metric over every caller's rows", async () => {
  const verifier = await openVerifier(await chainShop());
  onTestFinished(() => verifier.close());
  const count = (where: string) => `SELECT COUNT(*) FROM customers WHERE ${where}`;
  const metric = { name: 'all', decompositions: [{ operator: 'sum', operands: ['north', 'rest'] }] };
  const operandSql = { north: count("region = 'north'"), rest: count("region <> 'north'") };
  expect(
    await verifier.reconcileDecomposition(metric as never, { parentSql: count('TRUE'), operandSql }),
  ).toMatchObject({
    reconciles: true,
    actualParent: 5,
  });
});

const reviewer = (name: string, roles?: string[]) =>
  ({ role: 'reviewer', name, tenant: 'default', roles }) as const;

it('lets a named reviewer or one with the role decide, but never the proposer', async () => {
  const { gateway } = await open();
  const { reviews } = gateway;
  const session = gateway.session({ principal: 'eve', roles: ['buyer', 'hr'] });
  const propose = async (name: string, values: object) =>
    String((await session.call(name, { key: { id: 1 }, values })).data?.entryId);
  const approve = (who: ReturnType<typeof reviewer>, id: string) =>
    reviews.decide(who, id, { decision: 'approve' });

  const price = await propose('set_price', { price: 11 });
  expect(await reviews.get(reviewer('ana'), price)).toMatchObject({
    reviewers: [],
    reviewerRoles: ['finance'],
  });
  await expect(approve(reviewer('ana'), price)).rejects.toThrow(
    'Only a reviewer with the role finance may approve',
  );
  await expect(reviews.withdraw(reviewer('ana', ['hr']), price, 'No.')).rejects.toThrow('may withdraw');
  await expect(approve(reviewer('eve', ['finance']), price)).rejects.toThrow('Whoever proposed');
  await expect(approve(reviewer('bo', 'not-finance' as never), price)).rejects.toThrow('must be a list');
  expect(await approve(reviewer('bo', ['finance']), price)).toMatchObject({
    status: 'approved',
    decision: { by: 'bo' },
  });

  await session.call('get_write_status', { entryId: price });
  await expect(reviews.undo(reviewer('ana'), price)).rejects.toThrow('may undo');
  const undo = await reviews.undo(reviewer('bo', ['finance']), price);
  await expect(approve(reviewer('ana'), undo.entryId)).rejects.toThrow('the role finance');
  expect((await approve(reviewer('cy', ['finance']), undo.entryId)).status).toBe('approved');

  for (const [amount, who] of [reviewer('ana'), reviewer('bo', ['finance'])].entries()) {
    const salary = await propose('set_salary', { amount });
    await expect(approve(reviewer('cy'), salary)).rejects.toThrow(
      'Only ana, or a reviewer with the role finance, may',
    );
    expect((await approve(who, salary)).status).toBe('approved');
    await session.call('get_write_status', { entryId: salary });
  }
});

it('does not load a review that counts several approvals by role', () => {
  const review = 'review: { reviewers: [ana, bo], roles: [finance], approvals: 2 }';
  expect(() => parseContract(CONTRACT.replace('review: { roles: [finance] }', review))).toThrow(
    'Several approvals can come only from named reviewers',
  );
});
