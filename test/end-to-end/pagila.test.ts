import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { beforeAll, expect, it } from 'vitest';
import { countersign } from '../support/cli.js';
import { connectMcp } from '../support/mcp-client.js';
import { describeWith } from '../support/needs.js';
import { pagilaNeeds, pagilaOnPostgres, psql } from '../support/pagila.js';
import { scratchFolder } from '../support/scratch.js';
import { CUSTOMER_QUESTIONS, MANAGER_QUESTIONS } from './pagila-questions.js';

const CONTRACT = fileURLToPath(new URL('pagila-contract.yml', import.meta.url));
const MANAGER = ['--principal', 'mike', '--role', 'manager', '--attribute', 'store_ids=1'];
const CUSTOMER = ['--principal', 'tammy', '--role', 'customer', '--attribute', 'customer_id=75'];
const OPEN_RENTALS = 'SELECT COUNT(*) FROM rental WHERE return_date IS NULL';

/** A value of a reply, as `psql` prints it. */
function asPrinted(value: unknown) {
  if (value === null) return 'NULL';
  if (typeof value === 'boolean') return value ? 't' : 'f';
  return String(value).replace(/^(\d{4}-\d\d-\d\d)T([\d:.]+)Z$/, '$1 $2+00');
}

const tableOf = ({ columns, rows }: Record<string, unknown>) => [
  columns,
  ...(rows as unknown[][]).map((row) => row.map(asPrinted)),
];

describeWith(pagilaNeeds, 'Pagila', () => {
  let owner: string;
  let reader: string;
  let writer: string;

  async function createRole(suffix: string) {
    const url = new URL(owner);
    url.username = `${url.pathname.slice(1)}_${suffix}`;
    url.password = 'pagila';
    await psql(owner, `CREATE ROLE ${url.username} LOGIN PASSWORD '${url.password}'`);
    return url;
  }

  beforeAll(async () => {
    owner = await pagilaOnPostgres();
    const [reading, writing] = [await createRole('reader'), await createRole('writer')];
    [reader, writer] = [reading.href, writing.href];
    await psql(
      owner,
      `REVOKE CREATE ON SCHEMA public FROM PUBLIC; GRANT SELECT ON ALL TABLES IN SCHEMA public TO ${reading.username}`,
    );
    // The writing role has only what the program says that it needs.
    const grants = await countersign([
      'ledger',
      '--contract',
      CONTRACT,
      '--db',
      reader,
      '--role',
      writing.username,
    ]);
    expect(grants.status, grants.stderr).toBe(0);
    await psql(owner, grants.stdout);
  });

  async function agentOf(caller: string[]) {
    const docket = ['--docket', `sqlite:${join(scratchFolder(), 'docket.sqlite')}`];
    const flags = ['--contract', CONTRACT, '--db', reader, '--write-db', writer, '--no-inbox'];
    const { call, client } = await connectMcp([...flags, ...docket, ...caller]);
    return {
      call,
      tools: async () => (await client.listTools()).tools.map(({ name }) => name),
      query: (sql: string) => call('run_query', { sql }),
      onDocket: (...command: string[]) => countersign([...command, ...docket]),
    };
  }

  it.for([
    { who: "a store's manager", caller: MANAGER, questions: MANAGER_QUESTIONS },
    { who: 'a customer', caller: CUSTOMER, questions: CUSTOMER_QUESTIONS },
  ])('answers ten questions of $who as psql does with a filter by hand', async ({ caller, questions }) => {
    const agent = await agentOf(caller);
    expect(questions).toHaveLength(10);
    for (const { asks, sql, byHand } of questions) {
      const expected = await psql(owner, byHand);
      expect(expected.length, `${asks} has an answer`).toBeGreaterThan(1);
      expect(await psql(owner, sql), `${asks} depends on the policy`).not.toEqual(expected);
      const { isError, text, data } = await agent.query(sql);
      expect.soft(isError ? text : tableOf(data), asks).toEqual(expected);
    }
  });

  it('says which tables were cut, so that 92 open rentals and 52 with a customer can be explained', async () => {
    const agent = await agentOf(MANAGER);
    expect((await agent.query(OPEN_RENTALS)).data).toMatchObject({
      rows: [[92]],
      filtered: ['public.rental'],
    });
    const { data } = await agent.query(
      'SELECT COUNT(*) FROM rental JOIN customer USING (customer_id) WHERE return_date IS NULL',
    );
    expect(data.rows).toEqual([[52]]);
    expect((data.filtered as string[]).toSorted()).toEqual(['public.customer', 'public.rental']);
    expect((await agent.query('SELECT COUNT(*) FROM film')).data.filtered).toBeUndefined();
  });

  it('gives the manager of two stores the rows of both', async () => {
    const agent = await agentOf([...MANAGER, '--attribute', 'store_ids=2']);
    expect(tableOf((await agent.query(OPEN_RENTALS)).data)).toEqual(await psql(owner, OPEN_RENTALS));
  });

  it('lets no condition test the real value of a masked column', async () => {
    const agent = await agentOf(MANAGER);
    const guess =
      "SELECT COUNT(*) FROM customer WHERE email = 'MARY.SMITH@sakilacustomer.org' AND store_id = 1";
    expect(await psql(owner, guess)).toEqual([['count'], ['1']]);
    expect((await agent.query(guess)).data.rows).toEqual([[0]]);
  });

  it('refuses a table of which nothing is granted, instead of finding it empty', async () => {
    const agent = await agentOf(CUSTOMER);
    expect((await agent.query('SELECT first_name FROM staff')).data.code).toBe('no-rows-granted');
  });

  it("gives a partition its table's policy", async () => {
    const agent = await agentOf(MANAGER);
    // July's partition is the one with no foreign keys of its own.
    for (const partition of ['payment_p2022_03', 'payment_p2022_07']) {
      const sql = `SELECT COUNT(*), SUM(amount) FROM ${partition}`;
      const byHand = `${sql} JOIN rental USING (rental_id) JOIN inventory USING (inventory_id) WHERE store_id = 1`;
      expect(tableOf((await agent.query(sql)).data)).toEqual(await psql(owner, byHand));
    }
  });

  it('closes the views that read hidden rows, though the contract allows them by name', async () => {
    const agent = await agentOf(MANAGER);
    const listed = JSON.stringify((await agent.call('list_tables')).data.tables);
    expect(listed).toContain('"customer"');
    for (const view of [
      'customer_list',
      'staff_list',
      'sales_by_store',
      'sales_by_film_category',
      'rental_by_category',
    ]) {
      expect(await agent.query(`SELECT * FROM ${view}`), view).toMatchObject({
        isError: true,
        data: { kind: 'blocked', code: 'table-closed' },
      });
      expect(listed).not.toContain(view);
    }
  });

  it('closes a table while a column that its policy reads has another name', async () => {
    const agent = await agentOf(CUSTOMER);
    const payments = 'SELECT COUNT(*) FROM payment';
    const answers = async () => {
      const replies = [await agent.query(OPEN_RENTALS), await agent.query(payments)];
      return replies.map(({ data }) => data.code ?? data.rows);
    };
    const [, [paid] = []] = await psql(owner, `${payments} WHERE customer_id = 75`);
    const own = [[[3]], [[Number(paid)]]];
    expect(await answers()).toEqual(own);

    const renameBack = () => psql(owner, 'ALTER TABLE rental RENAME renter_id TO customer_id');
    await psql(owner, 'ALTER TABLE rental RENAME customer_id TO renter_id');
    try {
      expect(await answers()).toEqual(['table-closed', 'no-rows-granted']);
      expect((await agent.query('SELECT customer_id FROM customer')).data.rows).toEqual([[75]]);
    } finally {
      await renameBack();
    }
    expect(await answers()).toEqual(own);
  });

  it("runs a manager's cited write once it is approved, and finds no other store's row", async () => {
    const overcharged = async (store: number) => {
      const [, [id, date, amount, rate, film] = []] = await psql(
        owner,
        `SELECT payment_id, to_json(payment_date) #>> '{}', amount, rental_rate, film_id
        FROM payment JOIN rental USING (rental_id) JOIN inventory USING (inventory_id) JOIN film USING (film_id)
        WHERE store_id = ${store} AND amount > rental_rate ORDER BY payment_id LIMIT 1`,
      );
      const proposal = {
        key: { payment_date: date, payment_id: Number(id) },
        values: { amount: rate },
        reason: 'The late fee is waived.',
        evidence: [`SELECT rental_rate AS amount FROM film WHERE film_id = ${film}`],
      };
      const stored = async () =>
        (await psql(owner, `SELECT amount FROM payment WHERE payment_id = ${id}`))[1]?.[0];
      return { proposal, amount, rate, stored };
    };
    const [ours, theirs] = [await overcharged(1), await overcharged(2)];
    const agent = await agentOf(MANAGER);
    expect((await agent.call('correct_payment', theirs.proposal)).data.code).toBe('row-not-found');
    expect(await (await agentOf(CUSTOMER)).tools()).not.toContain('correct_payment');

    const filed = await agent.call('correct_payment', ours.proposal);
    expect(filed.data, filed.text).toMatchObject({ status: 'pending' });
    const entryId = String(filed.data.entryId);
    expect((await agent.onDocket('docket', 'show', entryId)).stdout).toContain('public.film.rental_rate');
    expect(await ours.stored()).toBe(ours.amount);

    const token = (await agent.onDocket('token', 'create', '--reviewer', 'rita')).stdout.trim();
    expect((await agent.onDocket('docket', 'approve', entryId, '--token', token)).status).toBe(0);
    expect((await agent.call('get_write_status', { entryId, wait_seconds: 50 })).data).toMatchObject({
      execution: 'executed',
    });
    expect([await ours.stored(), await theirs.stored()]).toEqual([ours.rate, theirs.amount]);
  });
});
