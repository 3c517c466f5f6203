import { appendFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { arrange } from '../engines/subjects.js';
import { chinookData, chinookOnPostgres, chinookOnSqlite } from '../support/chinook.js';
import { countersign } from '../support/cli.js';
import { connectMcp } from '../support/mcp-client.js';
import { describeWith } from '../support/needs.js';
import { flagsFor } from '../support/roles.js';
import { scratchFolder } from '../support/scratch.js';
import { postgresServer } from '../support/servers.js';

/** PostgreSQL's Chinook spells `InvoiceLine` as `invoice_line`. Names to respell are written `{InvoiceLine}`. */
const snakeCase = (name: string) => name.replace(/(?<=[a-z])(?=[A-Z])/g, '_').toLowerCase();

const EDITIONS = [
  {
    engine: 'SQLite',
    needs: [chinookData],
    create: async () => chinookOnSqlite(),
    schema: 'main',
    spell: (name: string) => name,
  },
  {
    engine: 'PostgreSQL',
    needs: [chinookData, postgresServer],
    create: chinookOnPostgres,
    schema: 'public',
    spell: snakeCase,
  },
];

const REVENUE = `SELECT g.{Name} AS genre, CAST(ROUND(SUM(l.{UnitPrice} * l.{Quantity}) * 100) AS INTEGER) AS cents
  FROM {InvoiceLine} l JOIN {Track} t ON t.{TrackId} = l.{TrackId} JOIN {Genre} g ON g.{GenreId} = t.{GenreId}
  GROUP BY g.{Name} ORDER BY cents DESC LIMIT 3`;

const WRITES = `
writes:
  - name: update_customer_address
    table: SCHEMA.{Customer}
    operation: update
    key: ["{CustomerId}"]
    fields:
      {Address}: {required: true}
      {City}: {evidence_from: ["SCHEMA.{Invoice}.{BillingCity}"], require_evidence: true}
`;

for (const { engine, needs, create, schema, spell } of EDITIONS) {
  const spelt = (text: string) =>
    text.replaceAll('SCHEMA', schema).replace(/\{([A-Z]\w+)\}/g, (_, name) => spell(name));
  const proposal = JSON.parse(
    spelt(`{
      "key": {"{CustomerId}": 5}, "values": {"{Address}": "Ullevalsveien 14", "{City}": "Oslo"}, "reason": "They moved.",
      "evidence": ["SELECT {BillingCity} AS {City} FROM {Invoice} WHERE {InvoiceId} = 2"]}`),
  );
  const addressQuery = { sql: spelt('SELECT {Address}, {City} FROM {Customer} WHERE {CustomerId} = 5') };

  async function initialise() {
    const db = await create();
    // Another customer's invoice would prove nothing.
    await arrange(db, spelt('UPDATE {Invoice} SET {CustomerId} = 5 WHERE {InvoiceId} = 2'));
    const { stdout } = await countersign(['init', '--db', db, '--out', scratchFolder(), '--json']);
    const { contract, mcpServers } = JSON.parse(stdout);
    const { args } = mcpServers.countersign;
    const docket = args.slice(args.indexOf('--docket'));
    return {
      db,
      start: async () => connectMcp([...args.slice(2), ...(await flagsFor({ contract, db }))]),
      addWrites: () => appendFileSync(contract, spelt(WRITES)),
      onDocket: (...command: string[]) => countersign([...command, ...docket]),
    };
  }

  describeWith(needs, `Chinook on ${engine}`, () => {
    it('goes from init to one approved change, across a crash', async () => {
      const { start, addWrites, onDocket } = await initialise();
      const asWritten = await start();
      expect((await asWritten.call('list_tables')).data.tables).toHaveLength(11);
      expect((await asWritten.call('run_query', { sql: spelt(REVENUE) })).data.rows).toEqual([
        ['Rock', 82665],
        ['Latin', 38214],
        ['Metal', 26136],
      ]);
      await asWritten.client.close();

      addWrites();
      const first = await start();
      expect(await first.call('run_query', { sql: spelt('SELECT {Email} FROM {Customer}') })).toMatchObject({
        isError: true,
        data: { kind: 'blocked', code: 'blocked-column' },
      });
      expect(await first.call('run_query', { sql: spelt('DELETE FROM {Customer}') })).toMatchObject({
        isError: true,
        data: { kind: 'blocked' },
      });
      const filed = await first.call('update_customer_address', proposal);
      expect(filed).toMatchObject({
        isError: false,
        data: { status: 'pending' },
        text: expect.stringContaining('Nothing has changed yet'),
      });
      expect((await first.call('run_query', addressQuery)).data.rows).toEqual([['Klanova 9/506', 'Prague']]);
      await first.kill();

      const second = await start();
      const entryId = String(filed.data.entryId);
      const card = (await onDocket('docket', 'show', entryId)).stdout;
      for (const shown of ['Prague', 'Oslo', 'They moved.', spelt('SCHEMA.{Invoice}.{BillingCity}')])
        expect(card).toContain(shown);
      const token = (await onDocket('token', 'create', '--reviewer', 'rita')).stdout.trim();
      const approve = (...more: string[]) =>
        onDocket('docket', 'approve', entryId, '--token', token, ...more);
      expect((await approve('--amend', spelt('{Address}=Ullevålsveien 14'))).status).toBe(0);
      expect((await second.call('get_write_status', { entryId, wait_seconds: 50 })).data).toMatchObject({
        status: 'approved',
        execution: 'executed',
      });
      expect((await second.call('run_query', addressQuery)).data.rows).toEqual([
        ['Ullevålsveien 14', 'Oslo'],
      ]);
      expect((await approve()).status).toBe(1);
      expect((await second.call('update_customer_address', proposal)).data).toMatchObject({
        entryId,
        execution: 'executed',
      });
      expect((await second.call('run_query', addressQuery)).data.rows).toEqual([
        ['Ullevålsveien 14', 'Oslo'],
      ]);
    });

    it('writes nothing over a row that changed after the proposal, and says what changed', async () => {
      const { db, start, addWrites, onDocket } = await initialise();
      addWrites();
      const agent = await start();
      const entryId = String((await agent.call('update_customer_address', proposal)).data.entryId);
      await arrange(db, spelt("UPDATE {Customer} SET {City} = 'Brno' WHERE {CustomerId} = 5"));
      const token = (await onDocket('token', 'create', '--reviewer', 'rita')).stdout.trim();
      await onDocket('docket', 'approve', entryId, '--token', token);
      expect((await agent.call('get_write_status', { entryId, wait_seconds: 50 })).data.execution).toBe(
        'failed',
      );
      expect((await agent.call('run_query', addressQuery)).data.rows).toEqual([['Klanova 9/506', 'Brno']]);
      expect((await onDocket('docket', 'show', entryId)).stdout).toContain('Brno');
    });
  });
}
