import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { exportJWK, generateKeyPair, SignJWT, UnsecuredJWT } from 'jose';
import { describe, expect, it, onTestFinished } from 'vitest';
import { SetupError } from '../../src/common/setup-error.js';
import { createAuthenticator } from '../../src/identity/authenticate.js';
import type { OidcOptions } from '../../src/identity/oidc-options.js';
import { manualClock, openForTest } from '../support/storage.js';

const ORIGIN = 'https://gateway.example';
const clock = manualClock();
const now = clock.now().getTime() / 1000;
const keys = await generateKeyPair('ES256');
const publicKey = { ...(await exportJWK(keys.publicKey)), kid: 'one' };

/** An issuer on loopback, and an authenticator that trusts it. */
async function trusting(options: Partial<OidcOptions> = {}, discovery: object = {}) {
  const state = { down: false };
  const server = createServer((request, response) => {
    response.statusCode = state.down ? 503 : 200;
    response.end(
      JSON.stringify(
        request.url === '/keys'
          ? { keys: [publicKey] }
          : { issuer, jwks_uri: `${issuer}/keys`, ...discovery },
      ),
    );
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  const issuer: string = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const { tokens } = await openForTest('memory:');
  const authenticate = await createAuthenticator({
    tokens,
    clock,
    origin: () => ORIGIN,
    oidc: { issuer, audience: 'countersign', ...options },
  });
  const claims = { iss: issuer, aud: 'countersign', sub: 'ana', exp: now + 600 };
  const sign = (more: object = {}, key: Parameters<SignJWT['sign']>[0] = keys.privateKey, header = {}) =>
    new SignJWT({ ...claims, ...more }).setProtectedHeader({ alg: 'ES256', kid: 'one', ...header }).sign(key);
  return {
    state,
    tokens,
    claims,
    sign,
    authenticate,
    identify: async (more?: object) => authenticate(await sign(more)),
  };
}

describe('JWTs from an OIDC issuer', () => {
  it('names an agent of the default tenant, beside stored tokens', async () => {
    const { identify, authenticate, tokens } = await trusting();
    expect(await identify({ groups: ['reviewers'] })).toEqual({
      role: 'agent',
      name: 'ana',
      tenant: 'default',
      roles: [],
      attributes: {},
      tokenId: null,
      expiresAt: '2026-09-04T09:10:00.000Z',
    });
    const { token } = await tokens.create({ role: 'agent', name: 'bot', tenant: 'acme' });
    expect(await authenticate(token)).toMatchObject({ name: 'bot' });
  });

  it('maps claims to the principal, the tenant and the reviewer', async () => {
    const tenantClaim = 'https://example.com/tenant';
    const { identify } = await trusting({
      principalClaim: 'email',
      tenantClaim,
      reviewer: { claim: 'realm.roles', value: 'reviewers' },
    });
    const ana = { email: 'ana@example.com', [tenantClaim]: 7 };
    expect(await identify({ ...ana, realm: { roles: ['staff', 'reviewers'] } })).toMatchObject({
      role: 'reviewer',
      name: ana.email,
      tenant: '7',
    });
    expect(await identify({ ...ana, realm: { roles: 'former reviewers' } })).toMatchObject({ role: 'agent' });
    await expect(identify({ email: ana.email })).rejects.toThrow('tenant is missing');
    await expect(identify({ ...ana, [tenantClaim]: ['a', 'b'] })).rejects.toThrow('is not one name');
    await expect(identify({ ...ana, email_verified: false })).rejects.toThrow('not verified');
  });

  it("takes the server's own URLs as an audience, and makes no reviewer of a token that a model may hold", async () => {
    const reviewer = { claim: 'groups', value: 'approvers' };
    const groups = ['approvers'];
    const { identify } = await trusting({ reviewer });
    expect(await identify({ groups })).toMatchObject({ role: 'reviewer' });
    for (const aud of [`${ORIGIN}/mcp`, ORIGIN, `${ORIGIN}/`, ['countersign', `${ORIGIN}/mcp`]])
      expect(await identify({ groups, aud }), String(aud)).toMatchObject({ role: 'agent' });
    await expect(identify({ aud: `${ORIGIN}/other` })).rejects.toThrow("The JWT's aud");
    const scoped = await trusting({ reviewer, scopes: [`${ORIGIN}/mcp/query`] });
    expect(await scoped.identify({ groups, scp: 'profile query' })).toMatchObject({ role: 'agent' });
    expect(await scoped.identify({ groups, scp: 'profile' })).toMatchObject({ role: 'reviewer' });
    const withSignIn = await trusting({ reviewer, client: { id: 'inbox' } });
    expect(await withSignIn.identify({ groups })).toMatchObject({ role: 'agent' });
  });

  it('makes no reviewer of an address that is not verified', async () => {
    const email = 'ana@example.com';
    const { identify } = await trusting({ reviewer: { claim: 'email', value: email } });
    expect(await identify({ email })).toMatchObject({ role: 'reviewer' });
    expect(await identify({ email, email_verified: false })).toMatchObject({ role: 'agent' });
  });

  it('reads a scope as a list', async () => {
    const { identify } = await trusting({ reviewer: { claim: 'scope', value: 'review' } });
    expect(await identify({ scope: 'openid review' })).toMatchObject({ role: 'reviewer' });
    expect(await identify({ scope: 'openid preview' })).toMatchObject({ role: 'agent' });
  });

  it('refuses whatever the issuer did not sign, for this audience, for now', async () => {
    const { sign, authenticate, claims } = await trusting();
    const refused = [
      [await sign({ aud: 'billing' }), 'aud is "billing", and must be "countersign" or'],
      [await sign({ iss: 'https://issuer.example' }), 'iss is "https://issuer.example"'],
      [await sign({ exp: now - 31 }), 'has expired'],
      [await sign({ nbf: now + 31 }), 'not valid yet'],
      [await sign({ exp: undefined }), 'has no exp'],
      [await sign({ sub: '' }), 'sub is blank'],
      [await sign({}, (await generateKeyPair('ES256')).privateKey), "the issuer's keys"],
      [await sign({}, keys.privateKey, { kid: 'two' }), "the issuer's keys"],
      [await sign({}, Buffer.from(JSON.stringify(publicKey)), { alg: 'HS256' }), 'algorithm'],
      [new UnsecuredJWT(claims).encode(), 'algorithm'],
      [await sign({ padding: 'x'.repeat(20_000) }), 'longer than'],
      ['a.b.c', 'nor a signed JWT'],
    ] as const;
    for (const [jwt, why] of refused)
      await expect(authenticate(jwt), why).rejects.toMatchObject({
        name: 'CredentialRefused',
        message: expect.stringContaining(why),
      });
  });

  it('tells an issuer that is down from a bad JWT, and recovers', async () => {
    const { state, identify } = await trusting();
    state.down = true;
    await expect(identify()).rejects.toThrow(/keys of the OIDC issuer .* are unavailable/);
    state.down = false;
    expect(await identify()).toMatchObject({ name: 'ana' });
  });

  it('refuses at start-up a configuration that cannot be trusted', async () => {
    await expect(trusting({ issuer: 'not a url' })).rejects.toThrow(SetupError);
    await expect(trusting({ audience: '' })).rejects.toThrow('needs an audience');
    await expect(trusting({}, { issuer: 'https://issuer.example' })).rejects.toThrow('names the issuer');
    await expect(trusting({}, { jwks_uri: 'http://issuer.example/keys' })).rejects.toThrow(
      'must be an https:// URL',
    );
  });
});
