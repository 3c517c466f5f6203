import {
  Client,
  type OAuthClientProvider,
  StreamableHTTPClientTransport,
  UnauthorizedError,
} from '@modelcontextprotocol/client';
import { describe, expect, it, onTestFinished } from 'vitest';
import { oidcOptions } from '../../src/cli/serve/oidc-options.js';
import type { OidcOptions } from '../../src/identity/oidc-options.js';
import { CUSTOMERS, chainShop, namesIn, SALARIES } from '../support/chain-shop.js';
import { INBOX_CLIENT, logInAs, startIssuer } from '../support/issuer.js';
import { startServe } from '../support/serve.js';
import { ask, eventually, openSite } from './site.js';

const ORIGIN = 'https://gateway.example';
const reviewer = { claim: 'groups', value: 'approvers' };
const ACCOUNTS = {
  ana: { email: 'ana@example.com', org: 'acme', groups: ['approvers'] },
  eve: { email: 'ana@example.com', email_verified: false, org: 'acme', groups: ['approvers'] },
  bo: { email: 'bo@example.com', org: 'acme', groups: ['former approvers'] },
  stray: { email: 'stray@example.com', groups: ['approvers'] },
  mia: {
    groups: ['approvers'],
    realm_access: { roles: ['manager'] },
    'https://example.com/app.stores': [2, 3],
  },
  hal: { realm_access: { roles: ['hr'] } },
};

async function openIssuer() {
  const issuer = await startIssuer(ACCOUNTS, ORIGIN);
  onTestFinished(issuer.close);
  return issuer;
}

describe("a reviewer's sign-in at the issuer", () => {
  async function open(options: Partial<OidcOptions> = {}) {
    const issuer = await openIssuer();
    const claims = { principalClaim: 'email', tenantClaim: 'org' };
    const oidc = { issuer: issuer.url, client: INBOX_CLIENT, reviewer, ...claims, ...options };
    const site = await openSite({ publicUrl: ORIGIN, oidc });
    async function trip(account: string) {
      const { url, verifier } = (await site.ask('POST /api/sign-in')).json;
      return { answer: (await logInAs(account, url)).search, verifier };
    }
    async function finish(body: object) {
      const { status, json, headers } = await site.ask('POST /api/session', { body });
      expect(headers.has('set-cookie')).toBe(status === 200);
      return { status, json, reason: JSON.parse(site.logged.at(-1) ?? '').reason };
    }
    return { issuer, site, trip, finish };
  }

  it.each([INBOX_CLIENT, { id: 'public' }])(
    'gives an hour to whom the claims name, as client $id',
    async (client) => {
      const { site, trip, finish } = await open({ client });
      const body = await trip('ana');
      expect((await finish(body)).json).toMatchObject({
        role: 'reviewer',
        name: 'ana@example.com',
        tenant: 'acme',
        expiresAt: new Date(site.clock.now().getTime() + 3_600_000).toISOString(),
      });
      expect(await finish(body)).toMatchObject({
        status: 401,
        reason: expect.stringContaining('invalid_grant'),
      });
      for (const secret of [body.verifier, new URLSearchParams(body.answer).get('code'), INBOX_CLIENT.secret])
        expect(site.logged.join('')).not.toContain(secret);
    },
  );

  it('turns away whoever the claims do not make a reviewer of a tenant, and logs why', async () => {
    const { trip, finish } = await open();
    const cases = [
      ['bo', 403, 'no claim groups that is, or lists, "approvers"'],
      ['eve', 401, 'has not verified the email'],
      ['stray', 401, 'The claim org is missing'],
    ] as const;
    for (const [account, status, why] of cases)
      expect(await finish(await trip(account)), account).toMatchObject({
        status,
        reason: expect.stringContaining(why),
      });
  });

  it('takes an answer only with the verifier of the sign-in that asked for it', async () => {
    const { trip, finish } = await open();
    const [one, other] = [await trip('ana'), await trip('ana')];
    expect(await finish({ ...one, verifier: other.verifier })).toMatchObject({
      status: 401,
      reason: expect.stringContaining('state'),
    });
    const mixed = new URLSearchParams(other.answer);
    mixed.set('code', new URLSearchParams(one.answer).get('code') ?? '');
    for (const answer of [`?${mixed}`, '', '?state=%'])
      expect((await finish({ ...other, answer })).status, answer).toBe(401);
    expect((await finish(other)).status).toBe(200);
  });

  it('tells a wrong secret from an issuer that is down', async () => {
    const { issuer, trip, finish } = await open({ client: { ...INBOX_CLIENT, secret: 'wrong' } });
    const body = await trip('ana');
    expect(await finish(body)).toMatchObject({
      status: 401,
      reason: expect.stringContaining('invalid_client'),
    });
    issuer.isDown = true;
    expect((await finish(body)).json.error.code).toBe('issuer-unavailable');
    issuer.close();
    expect((await finish(body)).json.error.code).toBe('issuer-unavailable');
  });

  it('is not set up by flags that leave out who reviews', () => {
    const oidcIssuer = 'https://issuer.example';
    expect(() => oidcOptions({ oidcIssuer, oidcClientId: 'inbox' })).toThrow('needs --oidc-reviewer');
    expect(() => oidcOptions({ oidcIssuer, oidcClientSecret: 's' })).toThrow('need --oidc-client-id');
    expect(() => oidcOptions({ oidcIssuer, oidcReviewer: 'a=b' })).toThrow('needs --oidc-client-id');
  });
});

/** The SDK's client, given only the URL of `/mcp`. It finds the issuer, registers, and has its user log in. */
async function signedInClient(origin: string, account: string) {
  const kept: Record<string, never> = {};
  const keep = (name: string) => (value: unknown) => void Object.assign(kept, { [name]: value });
  const redirectUrl = 'https://client.example/callback';
  const authProvider = {
    redirectUrl,
    clientMetadata: { redirect_uris: [redirectUrl], token_endpoint_auth_method: 'none' },
    clientInformation: () => kept.client,
    saveClientInformation: keep('client'),
    tokens: () => kept.tokens,
    saveTokens: keep('tokens'),
    codeVerifier: () => kept.verifier,
    saveCodeVerifier: keep('verifier'),
    discoveryState: () => kept.discovery,
    saveDiscoveryState: keep('discovery'),
    redirectToAuthorization: keep('url'),
  } as OAuthClientProvider;
  const transport = () => new StreamableHTTPClientTransport(new URL('/mcp', origin), { authProvider });
  const first = transport();
  await expect(new Client({ name: 'test', version: '1' }).connect(first)).rejects.toThrow(UnauthorizedError);
  await first.finishAuth((await logInAs(account, kept.url)).searchParams);
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(transport());
  onTestFinished(() => client.close());
  return {
    asked: new URL(kept.url).searchParams,
    token: (await authProvider.tokens())?.access_token,
    read: async (sql: string) =>
      namesIn((await client.callTool({ name: 'run_query', arguments: { sql } })).structuredContent),
  };
}

describe("an MCP client's own sign-in", () => {
  async function serving(issuer: string, more: string[]) {
    const { flags, docket } = await chainShop();
    const server = await startServe([...flags, '--docket', docket, '--oidc-issuer', issuer, ...more]);
    onTestFinished(async () => void (await server.stop()));
    return server;
  }

  it("reads under the roles in its token, which cannot review and is no other gateway's", async () => {
    const { url } = await openIssuer();
    const [{ origin }, other] = await Promise.all([
      serving(url, ['--oidc-scope', 'data', '--oidc-audience', 'api', '--oidc-reviewer', 'groups=approvers']),
      serving(url, []),
    ]);
    const mia = await signedInClient(origin, 'mia');
    expect([mia.asked.get('scope'), mia.asked.get('resource')]).toEqual(['data', `${origin}/mcp`]);
    expect([await mia.read(CUSTOMERS), await mia.read(SALARIES)]).toEqual([['Bo', 'Cy'], undefined]);
    expect((await ask(origin, 'GET /api/entries', { token: mia.token })).status).toBe(403);

    const refused = await ask(other.origin, 'POST /mcp', { token: mia.token });
    expect(refused.status).toBe(401);
    expect(refused.headers.get('www-authenticate')).toContain('scope="openid"');
    expect(refused.text).not.toContain('aud');
    await eventually(() =>
      expect(other.log()).toContain(`aud is \\"${origin}/mcp\\", and must be \\"${other.origin}/mcp\\"`),
    );
    expect(other.log()).not.toContain(mia.token);

    const metadata = await ask(other.origin, 'GET /.well-known/oauth-protected-resource/mcp');
    expect(metadata.json.scopes_supported).toEqual(['openid']);
    expect(await (await signedInClient(other.origin, 'hal')).read(SALARIES)).toEqual([100]);
  });
});
