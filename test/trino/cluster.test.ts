// A coordinator behind TLS and a separate worker, with a PostgreSQL catalog beside another.
import { generateKeyPairSync, pbkdf2Sync } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { SignJWT } from 'jose';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { openGateway, parseContract } from '../../src/index.js';
import { makeCertificates, PASSWORD, program } from '../connections/support.js';
import { onPostgres } from '../support/databases.js';
import { freePort } from '../support/local-servers.js';
import { hasTrino, type LocalTrino, onTrino, postgresCatalog, startTrino } from '../support/local-trino.js';
import { describeWith } from '../support/needs.js';
import { freshPostgres, postgresServer, trinoServer } from '../support/servers.js';

const TOKEN = '0b0e5e6c-1d55-4f0c-9a55-000000000001';

const CRM = `
  CREATE TABLE accounts (id int, tenant text, nation_id bigint, email text, ssn text, balance bigint, code text, token uuid);
  INSERT INTO accounts VALUES (1, 'acme', 1, 'ana@acme.test', '111', 5, '1', '${TOKEN}'),
    (2, 'acme', 2, 'bo@acme.test', '222', 10, '2', NULL), (3, 'globex', 3, 'cy@globex.test', '333', 0, 'SECRET', NULL),
    (4, 'ACME', 4, 'di@acme.test', '444', 0, 'SECRET', NULL);
  CREATE TABLE desks AS SELECT 1 AS id, 'alice'::char(8) AS login;
  CREATE VIEW everything AS SELECT * FROM accounts;
  CREATE SCHEMA security;
  CREATE TABLE security.grants AS SELECT 'alice' AS login, 'acme' AS tenant`;

const POLICY = {
  name: 'two-databases',
  semantic: {
    allowed_tables: [
      { schema: 'crm.public', tables: ['accounts'] },
      { schema: 'tpch.tiny', tables: ['nation', 'customer'] },
      { schema: 'sf100000', tables: ['lineitem'] },
      { schema: 'system.runtime', tables: ['*', 'queries'] },
    ],
    rules: [
      { name: 'ssn', description: '', enforcement: 'block', query_check: { blocked_columns: ['ssn'] } },
    ],
  },
  access: {
    rows: [
      {
        table: 'crm.public.accounts',
        where: 'tenant IN (SELECT g.tenant FROM crm.security.grants g WHERE g.login = :principal)',
      },
      { table: 'tpch.tiny.customer', through: { c_nationkey: 'crm.public.accounts.nation_id' } },
    ],
    shared: ['tiny.nation', 'sf100000.*'],
    masks: [{ column: 'crm.public.accounts.email', mask: 'email' }],
  },
  resources: { max_query_time_seconds: 120 },
};

const NEEDS = [{ ...trinoServer, present: hasTrino }, postgresServer, program('openssl')];

describeWith(NEEDS, 'a Trino cluster', () => {
  const keys = generateKeyPairSync('rsa', { modulusLength: 2048 });
  let trino: LocalTrino;
  let secured: (signIn: string, parameters?: string) => string;
  let file: (name: string) => string;

  beforeAll(async () => {
    const [postgres, port, folder] = [await freshPostgres(), await freePort(), makeCertificates()];
    await onPostgres(postgres, CRM);
    file = (name) => join(folder, name);
    writeFileSync(
      file('server.pem'),
      ['key', 'crt'].map((end) => readFileSync(file(`self-signed.${end}`))).join(''),
    );
    writeFileSync(file('issuer.pem'), keys.publicKey.export({ type: 'spki', format: 'pem' }));
    const hash = pbkdf2Sync(PASSWORD, 'saltsalt', 1000, 32, 'sha1').toString('hex');
    writeFileSync(file('passwords'), `agent:1000:${Buffer.from('saltsalt').toString('hex')}:${hash}\n`);
    trino = await startTrino({
      withWorker: true,
      catalogs: {
        crm: postgresCatalog(postgres),
        tpch: { 'connector.name': 'tpch', 'tpch.column-naming': 'STANDARD' },
      },
      config: {
        'http-server.https.enabled': true,
        'http-server.https.port': port,
        'http-server.https.keystore.path': file('server.pem'),
        'http-server.authentication.type': 'PASSWORD,JWT',
        'http-server.authentication.jwt.key-file': file('issuer.pem'),
        'http-server.authentication.allow-insecure-over-http': true,
      },
      files: {
        'password-authenticator': {
          'password-authenticator.name': 'file',
          'file.password-file': file('passwords'),
        },
      },
    });
    secured = (signIn, parameters = `SSLTrustStorePath=${file('roots.crt')}`) =>
      `trino://${signIn}127.0.0.1:${port}/tpch?${parameters}`;
  }, 600_000);
  afterAll(() => trino?.stop());

  const withPassword = `agent:${encodeURIComponent(PASSWORD)}@`;
  async function open(contract: object, db = secured(withPassword)) {
    const gateway = await openGateway({
      contract: parseContract(contract),
      db,
      docket: 'memory:',
      onError: () => {},
    });
    onTestFinished(() => gateway.close());
    const session = gateway.session({ principal: 'alice' });
    return { gateway, session, run: (sql: string) => session.call('run_query', { sql }) };
  }
  const NATIONS = { name: 'nations', semantic: { allowed_tables: [{ schema: 'tiny', tables: ['nation'] }] } };

  it('joins two catalogs under a policy, and tells nothing of hidden rows', async () => {
    const { run, session } = await open(POLICY);
    const joined = await run(`SELECT a.email, n.n_name, count(*) FROM crm.public.accounts a
      JOIN tiny.nation n ON n.n_nationkey = a.nation_id JOIN tpch.tiny.customer ON c_nationkey = n_nationkey GROUP BY 1, 2 ORDER BY 1`);
    expect(joined.data?.rows, joined.text).toEqual([
      ['a***@acme.test', 'ARGENTINA', 59],
      ['b***@acme.test', 'BRAZIL', 68],
    ]);
    expect((await run('SELECT count(*) FROM tiny.customer')).data?.rows).toEqual([[127]]);
    for (const trap of ['10 / balance > 0', 'CAST(code AS integer) > 0'])
      expect((await run(`SELECT count(*) FROM crm.public.accounts WHERE ${trap}`)).data?.rows).toEqual([[2]]);
    const preview = await session.call('preview_table', { schema: 'crm.public', table: 'accounts' });
    expect(preview.data?.row_count).toBe(2);
    expect(preview.text).not.toMatch(/111|ana@/);

    for (const [sql, code] of [
      ['SELECT ssn FROM crm.public.accounts', 'blocked-column'],
      ['SELECT "ſsn" FROM crm.public.accounts', 'unknown-column'],
      ['SELECT transform(ARRAY[1], x -> a.ssn) FROM crm.public.accounts a', 'blocked-column'],
      ['SELECT ROW(a.*) FROM crm.public.accounts a', 'blocked-column'],
      ['SELECT id FROM crm.public.everything', 'table-not-allowed'],
      ['SELECT login FROM crm.security.grants', 'table-not-allowed'],
      ['SELECT query FROM system.runtime.queries', 'table-not-allowed'],
      ['SELECT table_name FROM crm.information_schema.tables', 'table-not-allowed'],
      ["SELECT * FROM TABLE(crm.system.query(query => 'SELECT ssn FROM accounts'))", 'function-not-allowed'],
      ['SELECT current_user', 'function-not-allowed'],
    ] as const)
      expect((await run(sql)).refusal, sql).toEqual({ kind: 'blocked', code });
  });

  it("opens no view of PostgreSQL's by a wildcard, where the contract hides anything", async () => {
    const allowed_tables = [{ schema: 'crm.public', tables: ['*'] }];
    const { gateway, run } = await open({ name: 'crm', semantic: { ...POLICY.semantic, allowed_tables } });
    expect((await run('SELECT id FROM crm.public.everything')).refusal?.code).toBe('table-not-allowed');
    expect(gateway.warnings.join()).toContain('List the tables by name');
  });

  it('compares an attribute with a column of its type', async () => {
    const { gateway } = await open({
      name: 'tokens',
      semantic: { allowed_tables: [{ schema: 'crm.public', tables: ['accounts'] }] },
      callers: { attributes: { token: { type: 'uuid' } } },
      access: { rows: [{ table: 'crm.public.accounts', where: 'token = :token' }] },
    });
    const session = gateway.session({ attributes: { token: TOKEN } });
    expect((await session.call('run_query', { sql: 'SELECT id FROM accounts' })).data?.rows).toEqual([[1]]);
  });

  it('compares a principal with a padded column exactly', async () => {
    const { gateway } = await open({
      name: 'desks',
      semantic: { allowed_tables: [{ schema: 'crm.public', tables: ['desks'] }] },
      access: { rows: [{ table: 'crm.public.desks', where: 'login = :principal' }] },
    });
    const sql = 'SELECT public.desks.id FROM crm.public.desks';
    const rowsOf = async (principal: string) =>
      (await gateway.session({ principal }).call('run_query', { sql })).data?.rows;
    expect([await rowsOf('alice'), await rowsOf('alice ')]).toEqual([[[1]], []]);
  });

  it('refuses to start with a mask whose key it would log', async () => {
    const access = { masks: [{ column: 'tiny.nation.n_name', mask: 'hash' }] };
    await expect(open({ ...NATIONS, access })).rejects.toThrow('would log its key');
  });

  it('signs in with a JWT, and refuses a wrong password, certificate or catalog', async () => {
    const jwt = await new SignJWT()
      .setProtectedHeader({ alg: 'RS256' })
      .setSubject('agent')
      .sign(keys.privateKey);
    const { run } = await open(NATIONS, `${secured('')}&accessToken=${jwt}`);
    expect((await run('SELECT count(*) FROM nation')).data?.rows).toEqual([[25]]);
    await expect(open(NATIONS, secured('agent:wrong@'))).rejects.toThrow(
      /agent:\*\*\*@.*refused the sign-in/,
    );
    await expect(open(NATIONS, `${secured('')}&accessToken=forged`)).rejects.toThrow(
      /accessToken=\*\*\*.*refused the sign-in/,
    );
    await expect(open(NATIONS, secured(withPassword, ''))).rejects.toThrow('TLS failed');
    await expect(open(NATIONS, `${trino.url}/tcph`)).rejects.toThrow(
      'no catalog tcph. It has crm, system, tpch',
    );
  });

  it('gives a clear error when killed in mid-query, and works after its return', {
    timeout: 600_000,
  }, async () => {
    const { run } = await open(POLICY);
    const endless = run('SELECT sum(l_quantity) FROM sf100000.lineitem');
    const running =
      "SELECT 1 FROM system.runtime.queries WHERE source = 'countersign' AND query LIKE '%l_quantity%' AND state = 'RUNNING'";
    await expect.poll(async () => (await onTrino(trino.url, running)).length, { timeout: 60_000 }).toBe(1);
    await trino.kill();
    expect(await endless).toMatchObject({
      refusal: { kind: 'error', code: 'database-unavailable' },
      text: expect.stringContaining('Trino cannot be reached'),
    });
    await trino.start();
    expect((await run('SELECT count(*) FROM tiny.nation')).data?.rows).toEqual([[25]]);
  });
});
