import { CompactSign, exportJWK, generateKeyPair } from 'jose';
import { expect, it, onTestFinished } from 'vitest';
import { CONTRACT, CUSTOMERS, chainShop, changeSchema, LONG_ID, namesIn } from '../support/chain-shop.js';
import { countersign } from '../support/cli.js';
import { startServe } from '../support/serve.js';
import { ask, connectAgent, eventually, mockServer } from './site.js';

const keys = await generateKeyPair('ES256');
const keySet = JSON.stringify({ keys: [await exportJWK(keys.publicKey)] });

async function serving(contractText?: string) {
  const shop = await chainShop(contractText);
  const issuer = await mockServer((_request, response) => response.end(keySet));
  const oidc = ['--oidc-issuer', issuer, '--oidc-jwks-url', issuer, '--oidc-audience', 'shop'];
  const docket = ['--docket', shop.docket];
  const { origin, log, stop } = await startServe([
    ...shop.flags,
    ...docket,
    ...oidc,
    '--oidc-reviewer',
    'realm_access.roles=reviewers',
  ]);
  onTestFinished(async () => void (await stop()));
  const call = async (token: string, name: string, input: Record<string, unknown>) =>
    (await (await connectAgent(origin, token)).callTool({ name, arguments: input })).structuredContent;
  return {
    db: shop.db,
    origin,
    log,
    docket,
    call,
    /** `claims` is JSON text, so that a number can have more digits than JavaScript's. */
    jwt: (roles: unknown, claims = '"x": 0') =>
      new CompactSign(
        Buffer.from(
          `{"iss": "${issuer}", "aud": "shop", "sub": "ana", "exp": 99999999999, "realm_access": ${JSON.stringify({ roles })}, ${claims}}`,
        ),
      )
        .setProtectedHeader({ alg: 'ES256' })
        .sign(keys.privateKey),
    token: async (...flags: string[]) =>
      (await countersign(['token', 'create', ...docket, ...flags])).stdout.trim(),
    read: async (token: string) => namesIn(await call(token, 'run_query', { sql: CUSTOMERS })),
    list: (token: string) =>
      ask(origin, 'POST /mcp', {
        token,
        headers: { accept: 'application/json, text/event-stream' },
        body: { jsonrpc: '2.0', id: 1, method: 'tools/list' },
      }),
  };
}

const stores = (json: string) => `"https://example.com/app": {"stores": ${json}}`;

it("gives each of one principal's tokens its own rows, and refuses one of the wrong type", async () => {
  const { token, read, list, log } = await serving();
  const manager = (...pairs: string[]) =>
    token('--agent', 'bot', '--role', 'manager', ...pairs.flatMap((pair) => ['--attribute', pair]));
  const first = await manager('store_ids=1', 'for_another_contract=x', '__proto__=x');
  expect(await read(first)).toEqual(['Ana']);
  expect(await read(await manager('store_ids=2', 'store_ids=3'))).toEqual(['Bo', 'Cy']);
  expect(await read(first)).toEqual(['Ana']);

  const { status, json, text } = await list(await manager('region=north', 'store_ids=one'));
  expect([status, json.error.code]).toEqual([403, 'caller-invalid']);
  expect(text).toContain('store_ids must be a list of values of type integer');
  expect(text).not.toContain('contract.yml');
  await eventually(() => expect(log()).toMatch(/contract\.yml:5.*store_ids/));
});

it("reads a JWT's roles and attributes where the contract says", async () => {
  const { jwt, read, list } = await serving();
  expect(await read(await jwt(['manager'], stores('[1, "2"]')))).toEqual(['Ana', 'Bo']);
  expect(await read(await jwt('manager', '"https://example.com/app.stores": 3'))).toEqual(['Cy']);
  expect(await read(await jwt('manager', stores(LONG_ID)))).toEqual(['Di']);
  expect(await read(await jwt('regional', '"note": "a \\" 1, \\\\", "region": 7'))).toEqual(['Cy']);
  expect(await read(await jwt('former manager', stores('1')))).toBeUndefined();
  expect(await read(await jwt('regional', '"__proto__": {"region": "north"}'))).toBeUndefined();
  const unfit = [
    jwt('manager', stores('1.0000000000000000001')),
    jwt('manager', stores('{"id": 1}')),
    jwt('regional', '"region": ["north", "south"]'),
    jwt([{ name: 'manager' }], stores('1')),
  ];
  for (const bearer of unfit) expect((await list(await bearer)).json.error.code).toBe('caller-invalid');
});

it('takes no attribute from an address that the issuer has not verified', async () => {
  const { jwt, read } = await serving(CONTRACT.replace('{ type: text }', '{ type: text, claim: email }'));
  expect(await read(await jwt('regional', '"email": "north", "email_verified": true'))).toEqual([
    'Ana',
    'Bo',
  ]);
  expect(await read(await jwt('regional', '"email": "north", "email_verified": false'))).toBeUndefined();
});

it('passes over roles that it cannot read where the contract names none', async () => {
  const { jwt, list } = await serving(
    'name: open\nsemantic: { allowed_tables: [{ schema: main, tables: [products] }] }',
  );
  expect((await list(await jwt([], '"roles": [{"name": "manager"}]'))).status).toBe(200);
});

it("knows a reviewer's roles from a token, a JWT, a sign-in and a link", async () => {
  const { origin, docket, token, jwt, call } = await serving();
  const buyer = await token('--agent', 'bot', '--role', 'buyer', '--role', 'finance');
  let price = 20;
  const propose = async () =>
    Reflect.get(
      Object(await call(buyer, 'set_price', { key: { id: 1 }, values: { price: price++ } })),
      'entryId',
    );
  const reject = async (credential: object) =>
    (
      await ask(origin, `POST /api/entries/${await propose()}/decision`, {
        ...credential,
        body: { decision: 'reject' },
      })
    ).status;
  const signedIn = async (body: object) => {
    const { headers, json } = await ask(origin, 'POST /api/session', { body });
    return {
      headers: { cookie: headers.get('set-cookie')?.split(';')[0] ?? '', 'x-csrf-token': json.csrfToken },
    };
  };
  const linked = async (...flags: string[]) => {
    const { stdout } = await countersign(['inbox', ...docket, '--reviewer', 'bo', ...flags]);
    return signedIn({ code: /code=(\w+)/.exec(stdout)?.[1] });
  };

  for (const [role, status, exit] of [
    ['finance', 200, 0],
    ['sales', 403, 1],
  ] as const) {
    const stored = await token('--reviewer', 'bo', '--role', role);
    const signed = await jwt(['reviewers', role]);
    for (const credential of [
      { token: stored },
      { token: signed },
      await signedIn({ token: stored }),
      await signedIn({ token: signed }),
      await linked('--role', role),
    ])
      expect(await reject(credential)).toBe(status);
    expect(
      (await countersign(['docket', 'approve', await propose(), ...docket, '--token', stored])).status,
    ).toBe(exit);
  }
  expect(await reject({ token: buyer })).toBe(403);
});

it('logs a table that a change of the schema closes', async () => {
  const { db, jwt, read, log } = await serving();
  changeSchema(db, 'ALTER TABLE customers RENAME store_id TO shop_id');
  expect(await read(await jwt('manager', stores('1')))).toBeUndefined();
  await eventually(() => expect(log()).toMatch(/Closed until it does: main\.customers.*contract\.yml:13/));
});

it('tells a reviewer that a table is open to all only if it is', async () => {
  const { origin, token } = await serving();
  const { json } = await ask(origin, 'GET /api/contract', { token: await token('--reviewer', 'bo') });
  expect(json.tables.items).toMatchObject([
    { name: 'main.customers', restricted: true },
    { name: 'main.products', restricted: false },
    { name: 'main.salaries', restricted: true },
  ]);
  expect(json.writes.items[0]).toMatchObject({ reviewers: [], reviewerRoles: ['finance'] });
  const bo = { token: await token('--reviewer', 'bo') };
  expect((await ask(origin, 'GET /api/contract?role=hr', bo)).json.tables.items[2].access).toEqual([
    { about: 'Every agent with this role', says: 'May read all of it.' },
  ]);
  expect((await ask(origin, 'GET /api/contract?role=managr', bo)).json.error.message).toMatch(/"manager"/);
});
