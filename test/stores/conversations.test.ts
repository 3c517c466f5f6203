import { describe, expect, it, onTestFinished } from 'vitest';
import { createGate } from '../../src/gate/index.js';
import { ConversationError, openDocket } from '../../src/stores/index.js';
import { collect, describeOnEachStore, manualClock, openForTest } from '../support/storage.js';
import { allowAll, fileOne, proposalOf, turnOf } from './proposals.js';

const DAY_MS = 86_400_000;
const MEBIBYTE = 2 ** 20;

async function open(url: string) {
  const clock = manualClock();
  const store = await openDocket(url, { clock });
  onTestFinished(() => store.close());
  const gate = createGate({ docket: store.docket, clock, authorization: allowAll });
  const chat = (conversationId = 'conversation-1', tenantId = 'acme') =>
    store.conversation(gate, { tenantId, conversationId });
  const messagesOf = async (...name: string[]) => (await chat(...name).rehydrate()).messages;
  return { clock, gate, chat, messagesOf };
}

function conversationSuite(freshUrl: () => Promise<string>) {
  it('give back any JSON as it was, in order, to its own tenant and id alone', async () => {
    const { chat, messagesOf } = await open(await freshUrl());
    const odd = [
      JSON.parse('{"z":1,"__proto__":{"a":[]},"a":1e300}'),
      'a\0b\ud800 $1 😀\r\n',
      null,
      [[1], []],
      0.1,
    ];
    expect(await chat().rehydrate()).toEqual({ messages: [], version: 0, waiting: [] });
    expect([await chat().append(odd), await chat().append([]), await chat().append([true])]).toEqual([
      1, 1, 2,
    ]);
    await chat('conversation-1', 'globex').append(['theirs']);
    expect(JSON.stringify(await messagesOf())).toBe(JSON.stringify([...odd, true]));
    expect([await messagesOf('Conversation-1'), await messagesOf('conversation-1', 'globex')]).toEqual([
      [],
      ['theirs'],
    ]);
  });

  it('come with their pending and unexecuted entries, past one page, and with no other', async () => {
    const { gate, chat } = await open(await freshUrl());
    const [approved, rejected] = [await fileOne(gate, proposalOf('a')), await fileOne(gate, proposalOf('r'))];
    await gate.decide(approved, { kind: 'approve' }, turnOf());
    await gate.decide(rejected, { kind: 'reject', reason: 'No.' }, turnOf());
    await fileOne(gate, proposalOf('theirs'), 'globex');
    await gate.file(proposalOf('elsewhere'), { ...turnOf(), conversationId: 'conversation-2' });
    const pending = await Promise.all(Array.from({ length: 201 }, (_, n) => fileOne(gate, proposalOf(n))));
    const ids = (await chat().rehydrate()).waiting.map(({ entry }) => entry.entryId);
    expect([ids.pop(), ids.sort()]).toEqual([approved, pending.sort()]);
  });

  it('lose none of many appends at once, from two connections, and keep each whole', async () => {
    const url = await freshUrl();
    const first = await open(url);
    const sides = [first, url === 'memory:' ? first : await open(url)];
    const versions = await Promise.all(
      Array.from({ length: 30 }, (_, n) => sides[n % 2].chat().append([`ask ${n}`, `answer ${n}`])),
    );
    const inOrder = versions.map((_, index) => versions.indexOf(index + 1));
    expect(await first.messagesOf()).toEqual(inOrder.flatMap((n) => [`ask ${n}`, `answer ${n}`]));
  });

  it('let one of several writers that read the same version through', async () => {
    const { chat, messagesOf } = await open(await freshUrl());
    for (const ifVersion of [0, 1]) {
      const tries = await Promise.allSettled([1, 2, 3, 4].map((n) => chat().append([n], { ifVersion })));
      expect(tries.flatMap((each) => (each.status === 'rejected' ? each.reason.code : []))).toEqual(
        Array(3).fill('version-mismatch'),
      );
    }
    await expect(chat().replace(['stale'], { ifVersion: 1 })).rejects.toThrow('at version 2, not 1');
    expect(await messagesOf()).toHaveLength(2);
  });

  it('refuse what is not JSON or is too large, and store none of it', async () => {
    const { chat, messagesOf } = await open(await freshUrl());
    const cycle: unknown[] = [];
    cycle.push(cycle);
    const codeOf = (work: Promise<unknown>) =>
      work.catch((error) => error instanceof ConversationError && error.code);
    for (const bad of [new Date(), Buffer.of(1), Number.NaN, 1n, undefined, cycle])
      expect(await codeOf(chat().append(['fine', bad]))).toBe('invalid-request');
    expect(await codeOf(chat().append('text' as never))).toBe('invalid-request');
    expect(await codeOf(chat('').append(['fine']))).toBe('invalid-request');
    expect(await codeOf(chat().append(['x'.repeat(4 * MEBIBYTE)]))).toBe('limit-exceeded');
    expect(await messagesOf()).toEqual([]);

    await chat().append(Array(10_000).fill(0));
    expect(await codeOf(chat().append([0]))).toBe('limit-exceeded');
    // Each is 2 MiB with its quotes.
    await chat().replace(Array(2).fill('é'.repeat(MEBIBYTE - 1)));
    expect(await codeOf(chat().append([0]))).toBe('limit-exceeded');
    await chat().replace(['a summary']);
    await chat().append(['more']);
    expect(await chat().rehydrate()).toMatchObject({ messages: ['a summary', 'more'], version: 4 });
    await chat().remove();
    await chat().append(['anew']);
    expect(await messagesOf()).toEqual(['anew']);
  });

  it('go whole under retention once idle, in bounded batches', async () => {
    const { clock, gate, chat, messagesOf } = await open(await freshUrl());
    for (const id of ['large-1', 'large-2']) await chat(id).append(['x'.repeat(MEBIBYTE)]);
    clock.advance(1);
    await Promise.all(Array.from({ length: 101 }, (_, n) => chat(`small-${n}`).append([n])));
    await chat('live').append(['old']);
    await chat('idle', 'globex').append(['theirs']);
    clock.advance(2 * DAY_MS);
    await chat('live').append(['new']);

    const olderThan = new Date(clock.now().getTime() - DAY_MS);
    const batches = [];
    do batches.push(await gate.retention({ olderThan }, { tenantId: 'acme' }, 100));
    while (batches.at(-1)?.more);
    expect(batches.map((batch) => Object(batch).conversations)).toEqual([1, 1, 100, 1]);
    expect([await messagesOf('small-7'), await messagesOf('idle', 'globex')]).toEqual([[], ['theirs']]);
    await gate.sweeper({ retentionMs: DAY_MS }).sweep();
    expect([await messagesOf('idle', 'globex'), await messagesOf('live')]).toEqual([[], ['old', 'new']]);
  });

  it("go in their tenant's purge", async () => {
    const { gate, chat, messagesOf } = await open(await freshUrl());
    const ids = Array.from({ length: 101 }, (_, n) => `c-${n}`);
    await Promise.all([...ids.map((id) => chat(id).append([id])), chat('c-1', 'globex').append(['theirs'])]);
    await gate.purge('acme');
    expect((await Promise.all(ids.map((id) => messagesOf(id)))).flat()).toEqual([]);
    expect(await messagesOf('c-1', 'globex')).toEqual(['theirs']);
  });
}

describe('conversations in memory', () => conversationSuite(async () => 'memory:'));
describeOnEachStore('conversations', (freshUrl) => {
  conversationSuite(freshUrl);

  it('leave a record of their removal, in a chain that verifies', async () => {
    const { conversation, docket, audit } = await openForTest(await freshUrl());
    await conversation({ tenantId: 'acme', conversationId: 'c', owner: '', waiting: async () => [] }).append([
      'hi',
    ]);
    await docket.purge('acme');
    await audit.flush();
    expect(await collect(audit.export())).toMatchObject([
      { kind: 'purge', detail: { tenant: 'acme', conversations: 1 } },
    ]);
    expect((await audit.verify()).ok).toBe(true);
  });
});
