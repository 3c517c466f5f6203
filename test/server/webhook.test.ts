import { createHmac } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, it } from 'vitest';
import { receiverOf } from '../../src/server/webhook/receiver.js';
import { WebhookSender } from '../../src/server/webhook/sender.js';
import { eventually, mockServer, openSite } from './site.js';

const KEY = Buffer.alloc(32, 7);
const MINUTE = 60_000;

async function receiving() {
  const site = await openSite();
  const received: { headers: IncomingHttpHeaders; body: string }[] = [];
  const answer = { status: 200, headers: {} };
  const url = await mockServer(async (request, response) => {
    received.push({ headers: request.headers, body: await text(request) });
    response.writeHead(answer.status, answer.headers).end();
  });
  const receiver = receiverOf(`${url}/hooks/private-path`, `whsec_${KEY.toString('base64')}`);
  const openSender = () => WebhookSender.open({ ...site, receiver, origin: () => site.origin });
  const sender = await openSender();
  const send = async (afterMs = 0) => {
    site.clock.advance(afterMs);
    await site.storage.audit.flush();
    await sender.sendDue();
    return received.map(({ body }) => JSON.parse(body));
  };
  return { ...site, received, answer, send, openSender };
}

it('tells of filing, the deadline, the decision and the outcome, signed, with a link and no value', async () => {
  const { propose, send, received, ask, ana, origin } = await receiving();
  const entryId = await propose('Braga', { principal: '<!channel> & co' });
  expect(await send()).toHaveLength(1);
  expect(await send(26 * MINUTE)).toHaveLength(2);
  await ask(`POST /api/entries/${entryId}/decision`, {
    token: ana,
    body: { decision: 'approve', reason: 'Braga it is.' },
  });
  await eventually(async () => expect(await send()).toHaveLength(4));

  const messages = await send();
  expect(messages.map(({ countersign }) => countersign.event)).toEqual([
    'filed',
    'expiring',
    'settled',
    'reported',
  ]);
  expect(messages[0].text).toBe(
    `move_customer, proposed by &lt;!channel&gt; &amp; co, is waiting for review. <${origin}/entries/${entryId}|Open it>`,
  );
  for (const { headers, body } of received) {
    const signed = `${headers['webhook-id']}.${headers['webhook-timestamp']}.${body}`;
    expect(headers['webhook-signature']).toBe(
      `v1,${createHmac('sha256', KEY).update(signed).digest('base64')}`,
    );
    expect(body).not.toMatch(/Braga|Porto/);
  }
});

it('tells of an expiry', async () => {
  const { propose, send } = await receiving();
  await propose('Braga');
  await eventually(async () =>
    expect((await send(60 * MINUTE)).at(-1).text).toContain('expired with no decision'),
  );
});

it('tries again under one id, waits as it is asked to, and follows no redirect', async () => {
  const { propose, send, answer, received, logged } = await receiving();
  await propose('Braga');
  Object.assign(answer, { status: 307, headers: { location: '/elsewhere' } });
  expect(await send()).toHaveLength(1);
  expect(await send(1999)).toHaveLength(1);
  Object.assign(answer, { status: 429, headers: { 'retry-after': '60' } });
  expect(await send(1)).toHaveLength(2);
  expect(await send(59_000)).toHaveLength(2);
  answer.status = 200;
  expect(await send(1000)).toHaveLength(3);
  expect(await send(10 * MINUTE)).toHaveLength(3);
  expect(new Set(received.map(({ headers }) => headers['webhook-id'])).size).toBe(1);
  expect(logged.join('')).toContain('status 429');
  expect(logged.join('')).not.toContain('private-path');
});

it.each([
  [429, { 'retry-after': '30' }, 30_000],
  [503, { date: 'Fri, 01 May 2020 10:00:00 GMT', 'retry-after': 'Fri, 01 May 2020 10:02:00 GMT' }, 120_000],
  [429, { 'retry-after': 'soon' }, 2000],
])('pauses the whole receiver, for every sender, after a %i with %j', async (status, headers, pauseMs) => {
  const { propose, send, answer, logged, openSender } = await receiving();
  const entries = [];
  for (let n = 0; n < 8; n++) entries.push(await propose(`Town ${n}`));
  Object.assign(answer, { status, headers });
  expect(await send()).toHaveLength(1);
  answer.status = 200;
  await (await openSender()).sendDue();
  expect(await send(pauseMs - 1)).toHaveLength(1);
  expect((await send(1)).map(({ countersign }) => countersign.entryId)).toEqual([entries[0], ...entries]);
  expect(logged.join('')).toContain('The webhook is paused');
});

it('drops a receiver that is gone, for good, and says how to bring it back', async () => {
  const { propose, send, answer, logged, openSender, storage } = await receiving();
  for (const city of ['Braga', 'Viseu']) await propose(city);
  answer.status = 410;
  expect(await send()).toHaveLength(1);
  answer.status = 200;
  await propose('Beja');
  await (await openSender()).sendDue();
  expect(await send(MINUTE)).toHaveLength(1);
  expect(logged.filter((line) => line.includes('countersign docket resume-webhooks'))).toHaveLength(2);

  expect(await storage.resumeOutboxes()).toBe(1);
  const entryId = await propose('Tomar');
  expect((await send()).slice(1)).toMatchObject([{ countersign: { entryId } }]);
});

it('gives a notice up in the end, and says so', async () => {
  const { propose, send, answer, logged } = await receiving();
  await propose('Braga');
  answer.status = 500;
  for (let hour = 0; hour < 40; hour++) await send(60 * MINUTE);
  expect((await send()).filter(({ countersign }) => countersign.event === 'filed')).toHaveLength(35);
  expect(logged.join('')).toContain('given up');
});

it('cuts off a receiver that hangs when it stops, and leaves the notice for the next sender', async () => {
  const site = await openSite();
  const ids: unknown[] = [];
  const url = await mockServer((request, response) => {
    if (ids.push(request.headers['webhook-id']) > 1) response.end();
  });
  const open = () =>
    WebhookSender.open({ ...site, receiver: receiverOf(url, 'long-enough-secret'), origin: () => null });
  const first = await open();
  await site.propose('Braga');
  first.start();
  await eventually(() => expect(ids).toHaveLength(1));
  await first.stop();
  expect(site.logged.join('')).toContain('"cause":"stopping"');
  site.clock.advance(2000);
  await (await open()).sendDue();
  expect(ids).toEqual([ids[0], ids[0]]);
});

it.each([
  ['http://hooks.example/x', 'long-enough-secret', /https/],
  ['https://user:password@hooks.example/x', 'long-enough-secret', /no password/],
  ['https://hooks.example/x', undefined, /--webhook-secret/],
  ['https://hooks.example/x', 'short', /16 bytes/],
])('refuses the receiver %s with the secret %s', (url, secret, message) => {
  expect(() => receiverOf(url, secret)).toThrow(message);
});
