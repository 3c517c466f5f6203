import { transformJSONSchema } from '@anthropic-ai/sdk/lib/transform-json-schema';
import { convertToGeminiTools } from '@langchain/google-common/utils';
import { ChatGoogleGenerativeAI } from '@langchain/google-genai';
import { RunContext, tool } from '@openai/agents';
import { describe, expect, it } from 'vitest';
import * as langChain from '../../src/adapters/langchain.js';
import * as openAi from '../../src/adapters/openai-agents.js';
import { type Gateway, parseContract } from '../../src/index.js';
import { FRAMEWORKS } from '../adapters/frameworks.js';
import { openShop, shopContract } from '../gateway/shop.js';

const SQL = `
  CREATE TYPE mood AS ENUM ('', 'glad');
  CREATE TABLE item (id BIGINT PRIMARY KEY, price DECIMAL(30, 20), note TEXT, size INTEGER NOT NULL, extra JSON, mood mood, sold BOOLEAN);
  INSERT INTO item VALUES (1, 1, 'kept', 1, NULL, NULL, NULL), (9007199254740992, 1, 'neighbour', 1, NULL, NULL, NULL);`;
const fields = { price: {}, note: {}, size: {}, extra: {}, mood: {}, sold: {} };
const write = (name: string) => ({ name, table: 'main.item', operation: 'update', key: ['id'], fields });
const openItems = () =>
  openShop({ engine: 'duckdb', sql: SQL, tables: ['item'], contract: { writes: [write('set-item')] } });

async function proposed(gateway: Gateway) {
  const { items } = await gateway.reviews.list(
    { role: 'operator', tenant: 'default' },
    { status: 'pending' },
  );
  return items.map((item) => Object.fromEntries(item.fields.map(({ name, after }) => [name, after])));
}

const nodesOf = (schema: object): Record<string, unknown>[] => {
  const { properties = {}, items } = Object(schema);
  return [Object(schema), ...[...Object.values(properties), ...(items ? [items] : [])].flatMap(nodesOf)];
};

const strictly = (
  { name, inputSchema }: { name: string; inputSchema: object },
  execute: (input: unknown) => unknown = () => '',
) => tool({ name, description: '', parameters: inputSchema as never, strict: true, execute });

it('gives schemas that the converters of Gemini, Anthropic and strict OpenAI all take', async () => {
  const { alice } = await openItems();
  const tools = langChain.sessionTools(alice);
  expect(convertToGeminiTools(tools)[0]?.functionDeclarations).toHaveLength(tools.length);
  const bound = new ChatGoogleGenerativeAI({ model: 'gemini', apiKey: 'unused' }).bindTools(tools);
  // This package passes on what it does not know, and Gemini takes one type for each value.
  const [{ functionDeclarations }] = Object(bound).config.tools;
  expect(functionDeclarations).toHaveLength(tools.length);
  for (const { parameters } of functionDeclarations)
    for (const node of nodesOf(parameters))
      expect(node.type).toMatch(/^(string|number|integer|boolean|array|object)$/);
  for (const each of alice.tools) {
    expect(transformJSONSchema(each.inputSchema).type).toBe('object');
    for (const { properties, required } of nodesOf(strictly(each).parameters))
      if (properties) expect(required).toEqual(Object.keys(properties));
  }
});

describe('a strict client, which sends null for all that it leaves out', () => {
  const values = { price: null, note: null, size: 2, extra: null, mood: null, sold: null };
  const call = { key: { id: '1' }, values, evidence: null, reason: null, request_id: null, set_null: null };

  it('sets no column to NULL by that', async () => {
    const { alice, gateway } = await openItems();
    await alice.call('set-item', call);
    expect(await proposed(gateway)).toEqual([{ size: 2 }]);
  });

  it('sets to NULL the fields that it names', async () => {
    const { alice, gateway } = await openItems();
    const listed = alice.tools.find(({ name }) => name === 'set-item') as never;
    await strictly(listed, (input) => alice.call('set-item', input)).invoke(
      new RunContext(),
      JSON.stringify({ ...call, set_null: ['note'] }),
    );
    expect(await proposed(gateway)).toEqual([{ size: 2, note: null }]);
    const both = await alice.call('set-item', { key: { id: 1 }, values: { note: 'x' }, set_null: ['note'] });
    expect(both.refusal?.code).toBe('invalid-arguments');
  });
});

it('reads a call the same however a client has mangled it', async () => {
  const { alice, gateway } = await openItems();
  const evidence = 'SELECT size FROM item WHERE id = 1';
  const plain = { key: { id: 1 }, values: { size: 1, note: null, price: 1.5 }, evidence: [evidence] };
  const asText = Object.fromEntries(
    Object.entries(plain).map(([name, value]) => [name, JSON.stringify(value)]),
  );
  const { entryId } = Object((await alice.call('set-item', asText)).data);
  for (const input of [
    plain,
    JSON.stringify(plain),
    JSON.stringify(asText),
    { ...plain, evidence },
    { ...plain, evidence: '', other: null },
  ])
    expect((await alice.call('set-item', input)).data?.entryId).toBe(entryId);
  expect(await proposed(gateway)).toEqual([{ size: 1, note: null, price: '1.50000000000000000000' }]);
  for (const wait_seconds of ['0', null, '', 'null'])
    expect((await alice.call('get_write_status', { entryId, wait_seconds })).data?.status).toBe('pending');
  expect((await alice.call('run_query', '{"sql": "SELECT 7"}')).data?.rows).toEqual([[7]]);
});

it('rounds no number in JSON text, and leaves text that only looks like JSON', async () => {
  const { alice, gateway } = await openItems();
  const neighbour = await alice.call('set-item', { key: '{"id": 9007199254740993}', values: { size: 2 } });
  expect(neighbour.refusal?.code).toBe('row-not-found');
  const document = await alice.call(
    'set-item',
    '{"key": {"id": 1}, "values": {"extra": {"n": 0.10000000000000000001}}}',
  );
  expect(document.refusal?.code).toBe('invalid-value');
  const values = '{"note": "[1]", "price": 1.00000000000000000001}';
  await alice.call('set-item', { key: { id: 1 }, values, reason: 'null' });
  expect(await proposed(gateway)).toEqual([{ note: '[1]', price: '1.00000000000000000001' }]);
});

it.each(FRAMEWORKS)(
  'takes a write by the name in the prompt, with its arguments as text, on %s',
  async (_, runAgent) => {
    const { alice, gateway } = await openItems();
    expect(alice.prompt).toContain('tool="set-item"');
    await runAgent({
      session: alice,
      calls: [{ name: 'set-item', args: { key: '{"id":1}', values: '{"size":3}' } }],
    });
    expect(await proposed(gateway)).toEqual([{ size: 3 }]);
  },
);

it('refuses two names that a client would make one', async () => {
  const load = async (...names: string[]) =>
    parseContract(shopContract('sqlite:', { contract: { writes: names.map(write) } }));
  await expect(load('set-c', 'set_c')).rejects.toThrow('set_c');
  await expect(load('run-query')).rejects.toThrow('built-in');
  const { alice } = await openItems();
  const tools = [...alice.tools, alice.guard({ name: 'set_item', description: '', run() {} })];
  expect(() => openAi.sessionTools(alice, { tools })).toThrow('Two tools are named set_item');
});
