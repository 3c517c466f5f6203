// A number in a write's arguments, as the client wrote it, on each way in that lets us see its text.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { RunContext } from '@openai/agents';
import { describe, expect, it, onTestFinished } from 'vitest';
import { sessionTools as langChainTools } from '../../src/adapters/langchain.js';
import { sessionTools } from '../../src/adapters/openai-agents.js';
import { openGateway } from '../../src/index.js';
import { createReviews } from '../../src/writes/review/reviews.js';
import { createdWith } from '../engines/subjects.js';
import { programPath } from '../support/cli.js';
import { scratchFolder } from '../support/scratch.js';
import { startServe } from '../support/serve.js';
import { freshSqliteDocket, openForTest } from '../support/storage.js';
import { reviewer } from '../writes/shop.js';
import { everyContract } from './open-table.js';

const TABLE = `CREATE TABLE every (id BIGINT PRIMARY KEY, fine DECIMAL(38,20), price DECIMAL(5,2), n INTEGER, f DOUBLE, s TEXT, doc JSON);
  INSERT INTO every (id, s) VALUES (9007199254740992, 'neighbour'), (9007199254740993, 'meant')`;
const LONG = '1.00000000000000000001';

async function arrange() {
  const db = await createdWith('duckdb', TABLE);
  const contract = join(scratchFolder(), 'contract.yml');
  writeFileSync(contract, JSON.stringify(everyContract(db, ['fine', 'price', 'n', 'f', 's', 'doc'])));
  const docket = await freshSqliteDocket();
  const flags = ['--contract', contract, '--db', db, '--docket', docket];
  return { options: { contract, db, docket }, flags, storage: await openForTest(docket) };
}

type Setting = Awaited<ReturnType<typeof arrange>>;

const request = (input: string) =>
  `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"change","arguments":${input}}}`;

const WAYS: Record<string, (setting: Setting) => Promise<(input: string) => Promise<string>>> = {
  async stdio({ flags }) {
    const child = spawn(process.execPath, [
      programPath,
      'mcp',
      ...flags,
      '--no-inbox',
      '--principal',
      'agent',
    ]);
    const closed = once(child, 'close');
    onTestFinished(async () => {
      child.stdin.end();
      await closed;
    });
    const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
    const send = async (message: string) => {
      for (const piece of `${message}\n`.match(/.{1,7}/gs) ?? []) child.stdin.write(piece);
      return String((await lines.next()).value);
    };
    const params = {
      protocolVersion: '2025-06-18',
      capabilities: {},
      clientInfo: { name: 'test', version: '1' },
    };
    await send(JSON.stringify({ jsonrpc: '2.0', id: 0, method: 'initialize', params }));
    return (input) => send(request(input));
  },
  async HTTP({ flags, storage }) {
    const { origin, stop } = await startServe(flags);
    onTestFinished(async () => void (await stop()));
    const { token } = await storage.tokens.create({ role: 'agent', name: 'agent', tenant: 'default' });
    const headers = {
      authorization: `Bearer ${token}`,
      accept: 'application/json, text/event-stream',
      'content-type': 'application/json',
    };
    return async (input) =>
      (await fetch(`${origin}/mcp`, { method: 'POST', headers, body: request(input) })).text();
  },
  async 'OpenAI Agents'({ options }) {
    const gateway = await openGateway(options);
    onTestFinished(() => gateway.close());
    const tool = sessionTools(gateway.session({ principal: 'agent' })).find(({ name }) => name === 'change');
    return async (input) => {
      const toolCall = { type: 'function_call', callId: '1', name: 'change', arguments: input } as const;
      return String(await tool?.invoke(new RunContext(), input, { toolCall }));
    };
  },
};

describe.each(Object.entries(WAYS))('over %s', (_way, connect) => {
  it('a number that a double would round is exact, or refused', async () => {
    const setting = await arrange();
    const call = await connect(setting);
    const change = (values: string, id = '"9007199254740993"') =>
      call(`{"key":{"id":${id}},"values":{${values}}}`);

    for (const field of ['price', 'n', 'f', 's', 'doc'])
      expect(await change(`"${field}":${LONG}`)).toContain('invalid-value');
    expect(await change(`"doc":{"a":[${LONG}]}`)).toContain('invalid-value');
    expect(await change('"price":1e-400')).toContain('invalid-value');

    const reply = await change(`"fine":${LONG},"price":1.50,"s":"é \\" ${LONG}"`, '9007199254740993');
    const [entryId = reply] = /[\da-f]{8}-[\da-f-]{27}/.exec(reply) ?? [];
    const { fields } = await createReviews({ storage: setting.storage }).get(reviewer('lead'), entryId);
    expect(fields).toMatchObject([
      { after: LONG },
      { after: '1.50' },
      { before: 'meant', after: `é " ${LONG}` },
    ]);
  });
});

it('a framework that has parsed the call is asked for text, where the column could hold the lost digits', async () => {
  const gateway = await openGateway((await arrange()).options);
  onTestFinished(() => gateway.close());
  const tool = langChainTools(gateway.session({ principal: 'agent' })).find(({ name }) => name === 'change');
  const change = (values: string, id = '"9007199254740993"') =>
    tool?.invoke(JSON.parse(`{"key":{"id":${id}},"values":{${values}}}`));

  expect(await change(`"fine":${LONG}`)).toContain('send it as a string');
  expect(await change('"price":1.5', '9007199254740993')).toContain('send it as a string');
  expect(await change(`"fine":"${LONG}","price":1.5`)).toContain('Filed');
});
