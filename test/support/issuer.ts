// A real OIDC issuer on loopback. Only its login form is ours, since the stock one loads fonts from the internet.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { exportJWK, generateKeyPair } from 'jose';
import Provider from 'oidc-provider';

export const INBOX_CLIENT = { id: 'inbox', secret: 'a secret+with/odd:characters' };

const FORM = `<!doctype html><link rel="icon" href="data:,"><form><label>Account <input name="account"></label>
  <button>Continue</button> <button name="cancel" value="yes">Cancel</button></form>`;
const TTL = { AccessToken: 600, Grant: 600, IdToken: 60, Interaction: 600, Session: 600 };

/** `accounts` holds each one's claims. A token for any resource is a JWT with them all. */
export async function startIssuer(accounts: Record<string, object>, inboxOrigin: string) {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const { privateKey } = await generateKeyPair('RS256', { extractable: true });
  const redirect_uris = [`${inboxOrigin}/sign-in`];
  const provider = new Provider(url, {
    clients: [
      { client_id: INBOX_CLIENT.id, client_secret: INBOX_CLIENT.secret, redirect_uris },
      { client_id: 'public', token_endpoint_auth_method: 'none', redirect_uris },
    ],
    jwks: { keys: [await exportJWK(privateKey)] },
    cookies: { keys: ['for tests'] },
    ttl: TTL,
    pkce: { required: () => true },
    claims: { email: ['email', 'email_verified'], profile: ['org', 'realm_access'], groups: ['groups'] },
    findAccount: (_context, sub) => ({ accountId: sub, claims: () => ({ sub, ...accounts[sub] }) }),
    extraTokenClaims: (_context, token) => (token.aud ? accounts[token.accountId] : undefined),
    renderError: (context, fault) => Object.assign(context, { body: fault }),
    features: {
      devInteractions: { enabled: false },
      registration: { enabled: true },
      resourceIndicators: {
        getResourceServerInfo: (_context, audience) => ({
          audience,
          scope: 'data',
          accessTokenFormat: 'jwt',
        }),
      },
    },
    scopes: ['openid', 'offline_access', 'data'],
  });

  const issuer = { url, isDown: false, close: () => server.close().closeAllConnections() };
  const answer = provider.callback();
  server.on('request', async (request, response) => {
    const { pathname, searchParams: form } = new URL(request.url ?? '', url);
    if (issuer.isDown) return response.writeHead(502).end();
    if (!pathname.startsWith('/interaction/')) return answer(request, response);
    if (form.has('cancel'))
      return provider.interactionFinished(request, response, { error: 'access_denied' });
    const accountId = form.get('account');
    if (!accountId) return response.setHeader('Content-Type', 'text/html').end(FORM);
    const { params } = await provider.interactionDetails(request, response);
    const grant = new provider.Grant({ accountId, clientId: params.client_id });
    grant.addOIDCScope(params.scope);
    if (params.resource) grant.addResourceScope(params.resource, params.scope);
    const result = { login: { accountId }, consent: { grantId: await grant.save() } };
    return provider.interactionFinished(request, response, result);
  });
  return issuer;
}

/** Does what a person with a browser would, and gives the address to which the issuer sends them back. */
export async function logInAs(account: string, start: string | URL) {
  const cookies = new Map<string, string>();
  let url = new URL(start);
  for (const { origin } = url; url.origin === origin; ) {
    if (url.pathname.startsWith('/interaction/')) url.searchParams.set('account', account);
    const response = await fetch(url, {
      redirect: 'manual',
      headers: { cookie: [...cookies.values()].join('; ') },
    });
    for (const [pair = ''] of response.headers.getSetCookie().map((cookie) => cookie.split(';')))
      cookies.set(pair.split('=')[0] ?? '', pair);
    const next = response.headers.get('location');
    if (!next) throw new Error(`The issuer answered ${response.status}: ${await response.text()}`);
    url = new URL(next, url);
  }
  return url;
}
