import { describe, expect, it } from 'vitest';
import { ROUTES } from '../../src/server/api/routes.js';
import { type Ask, openSite } from './site.js';

const PING = { jsonrpc: '2.0', id: 1, method: 'ping' };

// The statuses for: no credential, an agent's, a revoked one, another tenant's reviewer, and a reviewer who is not listed.
const TABLE: [line: string, statuses: number[], body?: object][] = [
  ['GET /api/session', [401, 200, 401, 200, 200]],
  ['POST /api/session', [401, 403, 401, 200, 200]],
  ['DELETE /api/session', [204, 204, 204, 204, 204]],
  ['POST /api/sign-in', [409, 409, 409, 409, 409]],
  ['GET /metrics', [401, 401, 401, 401, 401]],
  ['GET /api/entries', [401, 403, 401, 200, 200]],
  ['GET /api/counts', [401, 403, 401, 200, 200]],
  ['GET /api/entries/:id', [401, 403, 401, 404, 200]],
  ['POST /api/entries/:id/decision', [401, 403, 401, 404, 403], { decision: 'approve' }],
  ['POST /api/entries/:id/decision', [401, 403, 401, 404, 403], { decision: 'reject', reason: 'No.' }],
  ['POST /api/entries/:id/withdraw', [401, 403, 401, 404, 403], { reason: 'No.' }],
  ['POST /api/entries/:id/resubmit', [401, 403, 401, 404, 403]],
  ['POST /api/entries/:id/undo', [401, 403, 401, 404, 403]],
  ['POST /api/entries/:id/refile', [401, 403, 401, 404, 403]],
  ['GET /api/entries/:id/now', [401, 403, 401, 404, 200]],
  ['GET /api/entries/:id/rows', [401, 403, 401, 404, 200]],
  ['GET /api/entries/:id/rows.csv', [401, 403, 401, 404, 200]],
  ['GET /api/events', [401, 403, 401, 200, 200]],
  ['GET /api/log', [401, 403, 401, 200, 200]],
  ['GET /api/summary', [401, 403, 401, 200, 200]],
  ['GET /api/contract', [401, 403, 401, 200, 200]],
  ['POST /mcp', [401, 200, 401, 403, 403], PING],
  ['GET /mcp', [401, 405, 401, 403, 403]],
  ['DELETE /mcp', [401, 405, 401, 403, 403]],
  ['GET /contract.json', [403, 403, 403, 403, 403]],
  ...[
    '/api/openapi.json',
    '/api/sign-in',
    '/healthz',
    '/readyz',
    '/.well-known/ai-catalog.json',
    '/.well-known/mcp/server-card.json',
    '/.well-known/oauth-protected-resource',
    '/.well-known/oauth-protected-resource/mcp',
    '/',
    '/entries/:id',
    '/history',
    '/log',
    '/contract',
    '/sign-in',
  ].map((path): [string, number[]] => [`GET ${path}`, [200, 200, 200, 200, 200]]),
];

describe('every route, with every kind of caller', () => {
  it('has a row for each route of the API', () => {
    expect(TABLE.map(([line]) => line)).toEqual(
      expect.arrayContaining(ROUTES.map(({ method, path }) => `${method} ${path}`)),
    );
  });

  it("gives each its status, shows the entry only to its tenant's reviewers, and changes nothing", async () => {
    const site = await openSite();
    const entryId = await site.propose('Braga');
    const revoked = await site.storage.tokens.create({ role: 'reviewer', name: 'ana', tenant: 'default' });
    await site.storage.tokens.revoke(revoked.id);
    const unlisted = await site.tokenOf('reviewer', 'zoe');
    const callers = [
      undefined,
      await site.tokenOf('agent', 'ana'),
      revoked.token,
      await site.tokenOf('reviewer', 'ana', 'other'),
      unlisted,
    ];

    for (const [line, expected, body] of TABLE) {
      const statuses: number[] = [];
      for (const token of callers) {
        const request: Ask = {
          token,
          body: line === 'POST /api/session' ? { token: token ?? '' } : body,
          headers: { accept: 'application/json, text/event-stream' },
        };
        const { status, text, headers } = await site.ask(line.replace(':id', entryId), request);
        statuses.push(status);
        if (token !== unlisted) expect(text, line).not.toMatch(new RegExp(`Braga|Porto|${entryId}`));
        expect(headers.get('content-security-policy'), line).toContain("default-src 'none'");
        expect(headers.has('www-authenticate'), line).toBe(status === 401);
      }
      expect.soft(statuses, line).toEqual(expected);
    }
    const { json } = await site.ask('GET /api/entries', { token: site.ana });
    expect(json.items).toMatchObject([{ entryId, status: 'pending' }]);
  });

  it('tells the public nothing of tables, rules or principals', async () => {
    const site = await openSite();
    for (const [line, [status]] of TABLE)
      if (status === 200)
        expect((await site.ask(line)).text, line).not.toMatch(/"main"|customers|field-agent|north/);
    expect((await site.ask('GET /api/contract', { token: site.ana })).text).not.toMatch(/field-agent|north/);
  });
});
