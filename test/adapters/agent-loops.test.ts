import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import type { ToolResult } from '../../src/gate/index.js';
import type { Gateway, SessionOptions } from '../../src/index.js';
import { Recorder } from '../../src/tools/recorder.js';
import { FRAMEWORKS, PROMPT } from './frameworks.js';
import { openShop, ticketDesk, turnSaying } from './shop.js';

const query = (sql: unknown, name = 'run_query') => ({ name, args: { sql } });
const move = { name: 'move', args: { key: { id: 1 }, values: { city: 'Oslo' } } };
const ticket = { name: 'open_ticket', args: { priority: 'High' } };

describe.each(FRAMEWORKS)('an agent on %s', (framework, runAgent) => {
  let gateway: Gateway;
  beforeAll(async () => {
    ({ gateway } = await openShop());
  });
  afterAll(() => gateway.close());

  const sessionOf = (tenant: string, options?: SessionOptions) =>
    gateway.session({ principal: 'support', tenant, ...options });
  const pendingFields = async (tenant: string) =>
    (await gateway.reviews.list({ role: 'operator', tenant }, { status: 'pending' })).items.flatMap(
      ({ fields }) => fields,
    );

  it('is refused a read, makes a good one and proposes a write, all recorded and counted', async () => {
    const recorder = new Recorder();
    const session = sessionOf('main', { recorder });
    const calls = [query('SELECT card FROM customer'), query('SELECT city FROM customer WHERE id = 1'), move];
    const replies = await runAgent({ session, calls, context: { utterance: PROMPT } });

    expect(replies.map(({ text }) => text)).toEqual([
      expect.stringMatching(/^BLOCKED.*blocked-column/s),
      expect.stringContaining('"rows":[["Paris"]]'),
      expect.stringContaining('Nothing has changed yet'),
    ]);
    if (!framework.startsWith('OpenAI Agents'))
      expect(replies.map(({ isError }) => isError)).toEqual([true, false, false]);
    expect(recorder.consume().map(({ tool, outcome }) => [tool, outcome])).toEqual([
      ['run_query', 'blocked'],
      ['run_query', 'ok'],
      ['move', 'ok'],
    ]);
    expect(await session.remaining()).toMatchObject({ tokens_remaining: 600, retries_remaining: 2 });
    expect(await pendingFields('main')).toMatchObject([
      { before: 'Paris', after: 'Oslo', grade: 'Conversation' },
    ]);
  });

  it("takes no message in the history for the user's words", async () => {
    await runAgent({ session: sessionOf('silent'), calls: [move] });
    expect(await pendingFields('silent')).toMatchObject([{ grade: 'Inferred' }]);
  });

  it('is stopped within the run that spends its tokens', async () => {
    const session = sessionOf('spender');
    await session.recordTokens(850);
    const replies = await runAgent({ session, calls: [query('SELECT 1'), query('SELECT 2'), move] });
    expect(replies[0]?.text).toContain('"rows":[[1]]');
    expect(replies[2]?.text).toContain('token_budget is 1000');
    expect(await pendingFields('spender')).toEqual([]);
  });

  it('counts a second run on the same session in full', async () => {
    const session = sessionOf('twice');
    for (const _ of [1, 2]) await runAgent({ session, calls: [query('SELECT 1')] });
    expect(await session.remaining()).toMatchObject({ tokens_remaining: 600 });
  });

  it('is told what is wrong with its arguments, and the attempt is recorded', async () => {
    const recorder = new Recorder();
    const [reply] = await runAgent({ session: sessionOf('clumsy', { recorder }), calls: [query(7)] });
    expect(reply?.text).toMatch(/Invalid arguments for run_query.*sql/s);
    expect(recorder.consume()).toMatchObject([{ outcome: 'error', detail: 'invalid-arguments' }]);
  });

  it("reaches the host's SQL tool only through the guard", async () => {
    const session = sessionOf('own-sql');
    const given: string[] = [];
    const own = session.guard({
      name: 'own',
      description: 'Runs SQL.',
      run: (sql) => [{ ran: given.push(sql) }],
    });
    const calls = [query('SELECT card FROM customer', 'own'), query('SELECT name FROM customer', 'own')];
    const replies = await runAgent({ session, tools: [own], calls });
    expect(replies.map(({ text }) => text)).toEqual([expect.stringMatching(/^BLOCKED/), '[{"ran":1}]']);
  });

  it("files the host's write once, never runs it, and is shown no value", async () => {
    const { gate, openTicket, ran } = ticketDesk();
    const results: ToolResult[] = [];
    const replies = await runAgent({
      session: sessionOf('gated'),
      gated: [gate, [openTicket], { onResult: (result) => results.push(result) }],
      context: { turn: turnSaying('Make it high') },
      calls: [{ ...ticket, args: { priority: 1 } }, ticket, ticket],
    });
    const [mistake, first, second] = replies.map(({ text }) => JSON.parse(text));
    expect(mistake).toMatchObject({
      code: 'invalid-arguments',
      message: expect.stringMatching(/^priority: /),
    });
    expect(first).toMatchObject({ outcome: 'filed-for-review', status: 'pending', fields: ['priority'] });
    expect(second).toEqual(first);
    expect(JSON.stringify(replies)).not.toContain('High');
    expect(results[0]).toMatchObject({
      entryId: first.entryId,
      card: {
        affidavit: { fields: [{ value: 'High', provenance: { current: { source: 'Conversation' } } }] },
      },
    });
    expect([ran, await gate.count({ tenantId: 'acme' })]).toEqual([[], 1]);
  });

  it('files nothing in a run that has no turn', async () => {
    const { gate, openTicket, ran } = ticketDesk();
    const ending = await runAgent({
      session: sessionOf('no-turn'),
      gated: [gate, [openTicket]],
      calls: [ticket],
    }).then(([reply]) => reply?.isError && reply.text, String);
    expect(ending).toContain('no usable turn context');
    expect([ran, await gate.count({ allTenants: true })]).toEqual([[], 0]);
  });
});
