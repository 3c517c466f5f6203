import { hash } from 'node:crypto';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { describe, expect, it } from 'vitest';
import { parseContract } from '../../src/contract/load.js';
import { loadSemanticModel } from '../../src/contract/semantic-model.js';
import { openSession } from '../../src/gateway/open-session.js';
import { summariseContract } from '../../src/server/contract/contract-summary.js';
import { eventually, openSite, watch } from './site.js';

const HOUR = 3_600_000;

async function reviewing() {
  const site = await openSite();
  const get = async (path: string) => (await site.ask(`GET ${path}`, { token: site.ana })).json;
  const post = (entryId: string, act: string, body?: unknown, token = site.ana) =>
    site.ask(`POST /api/entries/${entryId}/${act}`, { token, body });
  return { ...site, get, post };
}

describe('entries', () => {
  it('approves with a correction, runs it, refuses a second decision, and files its undo', async () => {
    const { get, post, propose, tokenOf } = await reviewing();
    const id = await propose('Braga');
    const { hash } = await get(`/api/entries/${id}`);
    expect((await post(id, 'decision', { decision: 'approve', hash: '0'.repeat(64) })).status).toBe(409);
    const approved = await post(id, 'decision', { decision: 'approve', amendments: { city: 'Évora' }, hash });
    expect(approved.json).toMatchObject({ entryId: id, status: 'approved', decision: { by: 'ana' } });
    await eventually(async () =>
      expect(await get(`/api/entries/${id}`)).toMatchObject({ execution: 'executed' }),
    );
    const rui = await tokenOf('reviewer', 'rui');
    expect((await post(id, 'decision', { decision: 'reject', reason: 'No.' }, rui)).status).toBe(409);
    expect((await post(id, 'undo')).json).toMatchObject({
      status: 'pending',
      fields: [{ before: 'Évora', after: 'Porto' }],
    });
  });

  it('refuses a late decision, and resubmits with its corrections', async () => {
    const { post, propose, clock } = await reviewing();
    const id = await propose('Braga');
    clock.advance(HOUR);
    expect((await post(id, 'decision', { decision: 'approve', amendments: { city: 'Évora' } })).status).toBe(
      409,
    );
    const { json } = await post(id, 'resubmit');
    expect(json).toMatchObject({
      status: 'pending',
      links: { supersedes: id },
      fields: [{ after: 'Évora' }],
    });
    expect((await post(json.entryId, 'withdraw', { reason: 'Not needed.' })).json.status).toBe('withdrawn');
  });

  it('pages, filters and counts', async () => {
    const { get, post, propose } = await reviewing();
    const ids = [await propose('A'), await propose('B'), await propose('C', { principal: 'billing' })];
    await post(ids[0] ?? '', 'decision', { decision: 'reject', reason: 'No.', amendments: null, hash: null });
    const idsOf = async (query: string) =>
      (await get(`/api/entries?${query}`)).items.map(({ entryId }: { entryId: string }) => entryId);
    expect(await idsOf('status=&cursor=')).toEqual(ids);
    expect(await idsOf('status=pending&order=newest')).toEqual([ids[2], ids[1]]);
    expect(await idsOf('proposer=billing')).toEqual([ids[2]]);
    expect(await idsOf('write=add_note')).toEqual([]);
    expect(await idsOf(`cursor=${(await get('/api/entries?limit=2')).cursor}`)).toEqual([ids[2]]);
    expect(await get('/api/counts')).toEqual({ pending: 2 });
  });

  it('refuses bad input with its cause, and leaves the entry pending', async () => {
    const { ask, ana, get, post, propose } = await reviewing();
    const id = await propose('Braga');
    const bodies = [
      '{',
      '',
      'null',
      '[]',
      { decision: 'maybe' },
      { decision: 'reject', amendments: { city: 'Évora' } },
      { decision: 'approve', amendment: { city: 'Évora' } },
      { decision: 'approve', amendments: ['Évora'] },
      { decision: 'approve', amendments: { email: 'x' } },
      '{"decision":"approve","amendments":{"__proto__":{"city":"x"}}}',
      `{"decision":"approve","amendments":{"city":${'['.repeat(100_000)}${']'.repeat(100_000)}}}`,
    ];
    for (const body of bodies) {
      const { status, json } = await post(id, 'decision', body);
      expect([status, typeof json.error.message], JSON.stringify(body).slice(0, 80)).toEqual([400, 'string']);
    }
    for (const query of [
      'entries?status=nope',
      'entries?limit=0',
      'entries?cursor=x',
      'entries?write=%00',
      'log?kind=x',
      'log?cursor=1e99',
    ])
      expect.soft((await ask(`GET /api/${query}`, { token: ana })).status, query).toBe(400);
    for (const odd of ['nope', '%00', '%ff', '%20', 'x'.repeat(5000)])
      expect
        .soft((await ask(`GET /api/entries/${odd}`, { token: ana })).status, odd.slice(0, 9))
        .toBeOneOf([400, 404]);
    expect((await get(`/api/entries/${id}`)).status).toBe('pending');
  });
});

describe('live events', () => {
  it("carry a tenant's own changes, and stop once the token is revoked", async () => {
    const { origin, propose, storage } = await openSite();
    const { id, token } = await storage.tokens.create({ role: 'reviewer', name: 'rui', tenant: 'default' });
    const stream = await watch(origin, token);
    await propose('Elsewhere', { tenant: 'other' });
    const entryId = await propose('Braga');
    await eventually(() => expect(stream.events()).toHaveLength(2));
    await storage.tokens.revoke(id);
    await propose('Unseen');
    await stream.ended;
    expect(stream.events()).toMatchObject([
      { name: 'ready' },
      { name: 'entry', entryId, status: 'pending' },
      { name: 'signed-out' },
    ]);
  });

  it('end when a credential expires, though nothing else happens', async () => {
    const { origin, clock, storage } = await openSite();
    const { token } = await storage.tokens.create({
      role: 'reviewer',
      name: 'rui',
      tenant: 'default',
      ttlMs: HOUR,
    });
    const stream = await watch(origin, token);
    clock.advance(HOUR);
    await stream.ended;
    expect(stream.events().at(-1)).toEqual({ name: 'signed-out' });
  });

  it('are limited for each reviewer, and a closed stream frees its place', async () => {
    const { origin, ana } = await openSite();
    const [first] = await Promise.all(Array.from({ length: 32 }, () => watch(origin, ana)));
    expect((await watch(origin, ana)).status).toBe(429);
    first?.stop();
    await eventually(async () => expect((await watch(origin, ana)).status).toBe(200));
  });
});

it("pages through the tenant's reads and refusals", async () => {
  const { gateway, get } = await reviewing();
  const read = (tenant: string, sql: string) =>
    openSession(gateway, { principal: 'support', tenant }).call('run_query', { sql });
  await read('default', 'SELECT city FROM customers');
  await read('other', 'SELECT id FROM customers');
  await read('default', 'SELECT email FROM customers');
  const first = await get('/api/log?limit=1');
  expect(first.items).toMatchObject([{ kind: 'refusal', principal: 'support' }]);
  expect(await get(`/api/log?cursor=${first.cursor}`)).toMatchObject({
    items: [{ kind: 'read', detail: { rowCount: 2 } }],
    cursor: null,
  });
  expect((await get('/api/log?kind=read')).items).toHaveLength(1);
});

it('bounds a large metric graph, around the metric that is asked for', async () => {
  const metrics = Array.from({ length: 1500 }, (_, n) => ({
    name: `m${n}`,
    description: 'A count.',
    sql_expression: 'COUNT(*)',
  }));
  const metric_impacts = metrics.slice(1).map(({ name }, n) => ({ from: `m${n}`, to: name }));
  const contract = parseContract({
    name: 'wide',
    semantic: { source: { type: 'yaml', inline: { metrics, metric_impacts } } },
  });
  const { model } = await loadSemanticModel(contract);
  const summary = summariseContract({ layer: { contract, model }, digest: '' }, null, {
    tenant: 'default',
    metric: 'm1400',
  });
  expect([summary.metrics.items.length, summary.metrics.total]).toEqual([1000, 1500]);
  expect([summary.edges.items.length, summary.edges.total]).toEqual([200, 1499]);
  expect(summary.edges.items.slice(0, 2)).toMatchObject([{ to: 'm1400' }, { from: 'm1400' }]);
});

it('answers as its OpenAPI description says', async () => {
  const { get, post, propose } = await reviewing();
  const id = await propose('Braga');
  await post(await propose('Faro'), 'decision', { decision: 'approve' });
  const { paths, components } = await get('/api/openapi.json');
  const ajv = new Ajv2020({ strict: false, validateFormats: false });
  const fits = ({ content }: { content: Record<string, { schema: object }> }, value: unknown) =>
    ajv.validate({ ...content['application/json']?.schema, components }, value) || ajv.errorsText();
  for (const path of [
    'session',
    'entries',
    'entries/{id}',
    'entries/{id}/rows',
    'entries/{id}/now',
    'counts',
    'log?kind=proposal',
    'contract',
  ]) {
    const { responses } = paths[`/api/${path.split('?')[0]}`].get;
    expect(fits(responses[200], await get(`/api/${path.replace('{id}', id)}`)), path).toBe(true);
    expect(fits(responses[200], {}), path).not.toBe(true);
  }
  const { requestBody, responses } = paths['/api/entries/{id}/decision'].post;
  expect(fits(requestBody, { decision: 'approve', amendments: { city: 'Faro' } })).toBe(true);
  expect(fits(requestBody, { decision: 'maybe' })).not.toBe(true);
  expect(fits(responses[404], (await post('nope', 'decision', { decision: 'approve' })).json)).toBe(true);
});

it('attests in the ARD catalog to the bytes that it publishes', async () => {
  const { ask } = await openSite({ publishContract: true, publicUrl: 'https://gateway.example' });
  const [entry] = (await ask('GET /.well-known/ai-catalog.json')).json.entries;
  const [{ uri, digest }] = entry.trustManifest.attestations;
  expect(entry).toMatchObject({ identifier: 'urn:air:gateway.example:mcp:shop', tags: ['main'] });
  expect(`sha256:${hash('sha256', (await ask(`GET ${new URL(uri).pathname}`)).text)}`).toBe(digest);
  expect((await ask(`GET ${new URL(entry.url).pathname}`)).json.remotes[0].url).toBe(
    'https://gateway.example/mcp',
  );
});
