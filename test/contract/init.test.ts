import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, it } from 'vitest';
import { loadContract, parseContract } from '../../src/contract/load.js';
import { loadSemanticModel } from '../../src/contract/semantic-model.js';
import { contractWarnings } from '../../src/contract/warnings.js';
import { writeJoinEnd } from '../../src/semantic/names.js';
import { folderWith } from '../semantic/helpers.js';
import { chinookData, chinookOnPostgres, chinookOnSqlite } from '../support/chinook.js';
import { countersign, programPath } from '../support/cli.js';
import { onMysql, onPostgres } from '../support/databases.js';
import { describeWith, sharedData, sharedPath } from '../support/needs.js';
import { scratchFolder } from '../support/scratch.js';
import { freshMysql, freshPostgres, mysqlServer, postgresServer } from '../support/servers.js';

async function init(flags: string[], cwd = scratchFolder()) {
  const run = await countersign(['init', '--out', 'new folder', ...flags], { cwd });
  expect(run, run.stderr).toMatchObject({ status: 0 });
  const file = join(cwd, 'new folder', 'contract.yml');
  const contract = await loadContract(file);
  const { model } = await loadSemanticModel(contract);
  const text = readFileSync(file, 'utf8');
  return {
    ...run,
    file,
    contract,
    model,
    text,
    server: JSON.parse(/^\{$.*^\}$/ms.exec(run.stdout)?.[0] ?? '').mcpServers.countersign,
    tables: contract.semantic.allowed_tables.flatMap(({ schema, tables }) =>
      tables.map((table) => `${schema}.${table}`),
    ),
    joins: model.relationships.map(
      ({ from, to, type }) => `${writeJoinEnd(from)} ${type} ${writeJoinEnd(to)}`,
    ),
  };
}

/** Uncomments the suggested write, as an editor would. */
const switchedOn = (text: string) =>
  text.replace(/^ *# writes:\n(?: *# .*\n)+/gm, (block) => block.replace(/^( *)# /gm, '$1'));

const blockedIn = (text: string) =>
  Object.fromEntries(
    parseContract(text).semantic.rules.map((rule) => [rule.table, rule.query_check?.blocked_columns]),
  );

for (const engine of [
  {
    name: 'SQLite',
    needs: [],
    open: chinookOnSqlite,
    customer: 'main.Customer',
    hidden: ['Phone', 'Fax', 'Email'],
    fields: ['Address', 'City', 'PostalCode'],
    join: 'main.Customer.SupportRepId many_to_one main.Employee.EmployeeId',
  },
  {
    name: 'PostgreSQL',
    needs: [postgresServer],
    open: chinookOnPostgres,
    customer: 'public.customer',
    hidden: ['phone', 'fax', 'email'],
    fields: ['address', 'city', 'postal_code'],
    join: 'public.customer.support_rep_id many_to_one public.employee.employee_id',
  },
])
  describeWith([chinookData, ...engine.needs], `init on Chinook in ${engine.name}`, () => {
    it('writes a contract that works as it stands, and with its suggestions switched on', async () => {
      const db = await engine.open();
      const { contract, model, tables, joins, text, file } = await init(['--db', db]);
      expect([tables.length, joins.length]).toEqual([11, 11]);
      expect(joins).toContain(engine.join);
      expect([contract.writes, contractWarnings(contract, model)]).toEqual([[], []]);
      expect(blockedIn(text)[engine.customer]).toEqual(engine.hidden);
      const [write] = parseContract(switchedOn(text)).writes;
      expect([write?.name, write?.table, Object.keys(write?.fields ?? {})]).toEqual([
        'update_customer',
        engine.customer,
        engine.fields,
      ]);

      expect(write?.fields[engine.fields[1] ?? '']?.evidence_from).toEqual([
        expect.stringMatching(/invoice\.billing_?city$/i),
      ]);

      const query = (column: string) =>
        countersign([
          'query',
          '--contract',
          file,
          '--db',
          db,
          '--json',
          `SELECT COUNT(${column}) FROM customer`,
        ]);
      expect((await query('email')).status).toBe(1);
      expect(JSON.parse((await query('city')).stdout).rows).toEqual([[59]]);
      writeFileSync(file, switchedOn(text));
      expect([(await query('email')).status, (await query('city')).status]).toEqual([1, 0]);
    });
  });

describe('init', () => {
  const AWKWARD = `
    CREATE TABLE "No" ("on" INTEGER, "1.0" INTEGER, "a: b # c" TEXT, "E-Mail" TEXT, email_verified_at TEXT, PRIMARY KEY ("on"));
    CREATE TABLE "Order Items" (a INTEGER, b INTEGER, PRIMARY KEY (a, b));
    CREATE TABLE "null" (a INTEGER, b INTEGER, PRIMARY KEY (a, b), FOREIGN KEY (a, b) REFERENCES "Order Items" (a, b));
    CREATE TABLE "café\nwrites: [" (password TEXT);
    CREATE TABLE countersign_applied (id TEXT);
    CREATE VIEW seen AS SELECT a FROM "null";`;

  it.each(['sqlite', 'duckdb'])(
    'copes with any name and keeps a composite key whole, in %s',
    async (engine) => {
      const cwd = folderWith({ 'shop.sql': AWKWARD });
      const { tables, joins, text, contract } = await init(
        ['--db', `${engine}::memory:`, '--setup', 'shop.sql'],
        cwd,
      );
      expect(contract.name).toBe('shop');
      expect(tables.toSorted()).toEqual([
        'main.No',
        'main.Order Items',
        'main.café\nwrites: [',
        'main.null',
        'main.seen',
      ]);
      expect(joins).toEqual(['main.null.a,main.null.b one_to_one main.Order Items.a,main.Order Items.b']);
      expect(blockedIn(text)).toEqual({ 'main.No': ['E-Mail'], 'main.café\nwrites: [': ['password'] });
      expect(parseContract(switchedOn(text)).writes).toMatchObject([
        { key: ['on'], fields: { '1.0': {}, 'a: b # c': {} } },
      ]);
    },
  );

  it('follows foreign keys however SQLite was given them, and leaves out what it cannot write', async () => {
    const cwd = folderWith({
      'shop.sql': `CREATE TABLE Parent (Id INTEGER PRIMARY KEY, "a.b" TEXT UNIQUE);
        CREATE TABLE child (p REFERENCES parent, q REFERENCES gone (id), r REFERENCES Parent ("a.b"))`,
    });
    const { joins } = await init(['--db', 'sqlite::memory:', '--setup', 'shop.sql'], cwd);
    expect(joins).toEqual(['main.child.p many_to_one main.Parent.Id']);
  });

  it('prints an entry with absolute paths, and points editors to the schema', async () => {
    const cwd = folderWith({ 'shop.sql': 'CREATE TABLE t (id INTEGER)' });
    const { server, file, text } = await init(['--db', 'sqlite::memory:', '--setup', 'shop.sql'], cwd);
    const docket = `sqlite:${join(dirname(file), '.countersign', 'docket.sqlite')}`;
    expect(server).toEqual({
      command: process.execPath,
      args: [
        programPath,
        'mcp',
        '--contract',
        file,
        '--db',
        'sqlite::memory:',
        '--setup',
        join(cwd, 'shop.sql'),
        '--docket',
        docket,
      ],
    });
    expect(existsSync(fileURLToPath(/\$schema=(.*)/.exec(text)?.[1] ?? ''))).toBe(true);
  });

  it('replaces a contract only with --force', async () => {
    const cwd = folderWith({ 'shop.sql': 'CREATE TABLE t (id INTEGER)', 'contract.yml': 'mine' });
    const run = (...more: string[]) =>
      countersign(['init', '--db', 'sqlite::memory:', '--setup', 'shop.sql', ...more], { cwd });
    expect(await run()).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining('--force') });
    expect(readFileSync(join(cwd, 'contract.yml'), 'utf8')).toBe('mine');
    expect(JSON.parse((await run('--force', '--json')).stdout).contract).toBe(join(cwd, 'contract.yml'));
    expect((await loadContract(join(cwd, 'contract.yml'))).name).toBe('shop');
  });

  it.each([
    [[], /needs a database/],
    [['--db', 'sqlite:gone.db'], /gone\.db/],
    [['--db', 'sqlite::memory:'], /no tables/],
    [['--db', 'sqlite::memory:', '--setup', 'shop.sql', '--out', 'shop.sql/below'], /Cannot write/],
    [['--from', 'shop.sql'], /not a dbt, Cube, Ossie or ODCS file/],
  ])('refuses %j in one line', async (flags, cause) => {
    const cwd = folderWith({ 'shop.sql': 'CREATE TABLE t (id INTEGER)' });
    const { status, stderr } = await countersign(['init', ...flags], { cwd });
    expect([status, stderr.trim().split('\n')]).toEqual([2, [expect.stringMatching(cause)]]);
    expect(existsSync(join(cwd, 'contract.yml'))).toBe(false);
  });

  it("keeps the imported tables that the database has, under the database's names", async () => {
    const cwd = folderWith({
      'shop.sql':
        'CREATE TABLE People (Id INTEGER, Nick TEXT); CREATE TABLE pets (owner INTEGER); CREATE TABLE other (a TEXT)',
      'odcs.yaml': `apiVersion: v3.1.0
schema:
  - { name: people, id: p, properties: [{ name: id, id: i }, { name: nick, classification: Confidential }] }
  - { name: pets, properties: [{ name: owner, classification: non-sensitive, relationships: [{ to: /schema/p/properties/i }] }] }
  - { name: absent }`,
    });
    const { tables, joins, text, stderr } = await init(
      ['--db', 'sqlite::memory:', '--setup', 'shop.sql', '--from', 'odcs.yaml'],
      cwd,
    );
    expect([tables, joins]).toEqual([
      ['main.People', 'main.pets'],
      ['main.pets.owner many_to_one main.People.Id'],
    ]);
    expect(blockedIn(text)).toEqual({ 'main.People': ['Nick'] });
    expect(stderr).toContain('public.absent');
  });

  it('joins an ODCS reference to the file that it names, and never to a local table of that name', async () => {
    const customers = '  - { name: customers, properties: [{ name: id }] }';
    const cwd = folderWith({
      'odcs/shop.yaml': `apiVersion: v3.1.0
servers: [{ schema: shop }]
schema:
${customers}
  - name: orders
    properties:
      - { name: lead, relationships: [{ to: "crm.yaml#customers.id" }] }
      - { name: buyer, relationships: [{ to: customers.id }] }`,
      'odcs/crm.yaml': `apiVersion: v3.1.0\nservers: [{ schema: crm }]\nschema:\n${customers}`,
    });
    const local = 'shop.orders.buyer many_to_one shop.customers.id';
    const both = await init(['--from', join(cwd, 'odcs')]);
    expect(both.joins).toEqual(['shop.orders.lead many_to_one crm.customers.id', local]);
    const alone = await init(['--from', join(cwd, 'odcs', 'shop.yaml')]);
    expect([alone.joins, alone.stderr]).toEqual([
      [local],
      expect.stringContaining('crm.yaml was not imported'),
    ]);
  });

  it('reads a folder of ODCS files, of either version, with a join from one to another', async () => {
    const cwd = folderWith({
      'odcs/orders.yaml': `apiVersion: v3.1.0
servers: [{ type: mysql, database: shop }]
schema:
  - name: orders
    quality: { type: sql }
    properties:
      - { name: buyer, physicalName: "", tags: null, relationships: [{ to: "people.yaml#People.id" }] }
      - { name: ship_to, properties: [{ name: street, classification: restricted }] }
      - { name: a, tags: [notes_pii] }
      - { name: b, customProperties: [{ property: pii, value: true }] }
      - { name: c, tags: ["pii:false"], classification: unrestricted }`,
      'odcs/people.yaml': `apiVersion: v2.2.2
datasetName: crm
dataset:
  - table: people
    columns: [{ column: id, isPrimary: true }, { column: nick, classification: PII_HIGH }]`,
      'odcs/broken.yaml': 'apiVersion: [',
    });
    const { tables, joins, text, stderr } = await init(['--from', 'odcs'], cwd);
    expect([tables, joins]).toEqual([
      ['shop.orders', 'crm.people'],
      ['shop.orders.buyer many_to_one crm.people.id'],
    ]);
    expect(blockedIn(text)).toEqual({ 'shop.orders': ['ship_to', 'a', 'b'], 'crm.people': ['nick'] });
    expect(stderr).toContain('broken.yaml');
  });
});

describeWith([postgresServer], 'init with a password', () => {
  it('neither prints nor writes it', async () => {
    const url = new URL(await freshPostgres());
    await onPostgres(url.href, 'CREATE TABLE t (id int PRIMARY KEY)');
    url.password ||= 'hunter2';
    const { stdout, stderr, text, server } = await init(['--db', url.href]);
    expect(stdout + stderr + text).not.toContain(
      url.password === 'hunter2' ? 'hunter2' : `:${url.password}@`,
    );
    url.password = 'YOUR_PASSWORD';
    expect(server.env).toEqual({ COUNTERSIGN_DB: url.href });
    expect(server.args).not.toContain('--db');
  });
});

describeWith([mysqlServer], 'init on MySQL', () => {
  it("lists only the URL's database", async () => {
    const [url, other] = [await freshMysql(), await freshMysql()];
    for (const each of [url, other]) await onMysql(each, 'CREATE TABLE t (id int PRIMARY KEY)');
    expect((await init(['--db', url])).tables).toEqual([`${new URL(url).pathname.slice(1)}.t`]);
  });
});

describeWith([sharedData('samples')], 'init --from', () => {
  const from = (path: string) => init(['--from', sharedPath('samples', path)]);

  it("reads ODCS's physical names, classifications and composite keys", async () => {
    const { tables, joins, text, stderr } = await from('odcs/full-example.odcs.yaml');
    const [payments, receivers] = ['pp_access_views.tbl_1', 'pp_access_views.receivers_master'];
    expect(tables).toEqual([payments, receivers]);
    expect(joins).toEqual([
      `${payments}.rcvr_id,${payments}.rcvr_cntry_code one_to_one ${receivers}.id,${receivers}.country_code`,
      `${payments}.rcvr_id one_to_one ${receivers}.id`,
    ]);
    expect(blockedIn(text)).toEqual({ [payments]: ['rcvr_id'], [receivers]: ['id', 'receiver_name'] });
    expect(stderr).toMatch(/receiver_types\.type_code is left out.*quality rules are left out/s);
  });

  it('reads all of AdventureWorks, with its descriptions', async () => {
    const { tables, model } = await from('odcs/postgresql-adventureworks-contract.odcs.yaml');
    expect(tables).toHaveLength(67);
    expect(tables).not.toContain('public.password');
    expect(model.tables[0]?.columns[0]).toMatchObject({
      name: 'departmentid',
      description: 'Primary key for Department records.',
    });
  });

  it.each([
    ['dbt/jaffle-shop/manifest.json', 'dbt', 'orders'],
    ['dbt/jaffle-shop', 'dbt', 'orders'],
    ['cube/tpch-workshop', 'cube', 'orders'],
    ['ossie/tpcds_osi.yaml', 'ossie', 'store_sales'],
  ])('points the contract at %s', async (path, type, table) => {
    const { contract, model, tables } = await from(path);
    expect(contract.semantic.source?.type).toBe(type);
    expect(model.metrics).not.toEqual([]);
    expect(tables.map((name) => name.split('.')[1])).toContain(table);
  });
});
