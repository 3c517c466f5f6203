import { convertToOpenAITool } from '@langchain/core/utils/function_calling';
import { Agent, run } from '@openai/agents';
import { assistantMessage, functionCall, ScriptedModel } from '@openai/agents/testing';
import { MockLanguageModelV3 } from 'ai/test';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { z } from 'zod';
import * as aiSdk from '../../src/adapters/ai-sdk.js';
import * as claude from '../../src/adapters/claude-agent-sdk.js';
import * as langChain from '../../src/adapters/langchain.js';
import * as openAi from '../../src/adapters/openai-agents.js';
import type { Gateway } from '../../src/index.js';
import { aiSdkReply } from './frameworks.js';
import { openShop, ticketDesk, turnSaying } from './shop.js';

let gateway: Gateway;
beforeAll(async () => {
  ({ gateway } = await openShop());
});
afterAll(() => gateway.close());

describe('wiring that cannot work is refused at once:', () => {
  const { gate, openTicket } = ticketDesk();

  it.each([
    ['two gated tools of one name', [openTicket, openTicket], 'wireup-invalid'],
    ['arguments that are no object', [{ ...openTicket, inputSchema: z.string() }], 'wireup-invalid'],
    ['a plain JSON Schema', [{ ...openTicket, inputSchema: { type: 'object' } as never }], 'wireup-invalid'],
    [
      'a write that the provider runs',
      [{ ...openTicket, executedBy: 'provider' as const }],
      'coverage-refused',
    ],
  ])('%s', (_case, definitions: aiSdk.ToolDefinition[], code) => {
    expect(() => aiSdk.gatedTools(gate, definitions)).toThrow(expect.objectContaining({ code }));
  });

  it("a guarded tool under the name of one of the session's", () => {
    const session = gateway.session();
    const tools = [...session.tools, session.guard({ name: 'run_query', description: '', run() {} })];
    expect(() => aiSdk.sessionTools(session, { tools })).toThrow('Two tools are named run_query');
  });
});

it("shows LangChain's model the real schemas, and answers a call made without an agent", async () => {
  const session = gateway.session();
  const tools = langChain.sessionTools(session);
  expect(tools.map((tool) => convertToOpenAITool(tool).function.parameters)).toEqual(
    session.tools.map(({ inputSchema }) => inputSchema),
  );
  expect(await tools.find(({ name }) => name === 'run_query')?.invoke({ sql: 'SELECT 7' })).toContain(
    '[[7]]',
  );
});

it('lets an OpenAI agent go on after it sends arguments that are not JSON', async () => {
  const model = new ScriptedModel([
    [functionCall('run_query', '{"sql":', { callId: 'c' })],
    [assistantMessage('Sorry.')],
  ]);
  const agent = new Agent({ name: 'test', model, tools: openAi.sessionTools(gateway.session()) });
  expect((await run(agent, 'Hello')).finalOutput).toBe('Sorry.');
});

it("counts each of Claude's replies once, its subagents', and what only the result reports", async () => {
  const session = gateway.session({ conversationId: 'claude' });
  const usage = {
    input_tokens: 10,
    cache_read_input_tokens: 20,
    cache_creation_input_tokens: null,
    output_tokens: 1,
  };
  const reply = (id: string, parent: string | null = null) => ({
    type: 'assistant',
    message: { id, usage },
    parent_tool_use_id: parent,
  });
  const result = { type: 'result', usage: { ...usage, output_tokens: 70 } };
  const count = claude.tokenCounter(session);
  for (const message of [
    { type: 'system' },
    reply('a'),
    reply('a'),
    reply('b', 'task'),
    result,
    reply('c'),
    result,
  ])
    await count(message);
  expect(await session.remaining()).toMatchObject({ tokens_remaining: 1000 - 100 - 31 - 100 });
});

describe('inference over an AI SDK model', () => {
  const schema = { entityType: 'Ticket', fields: [{ name: 'due', kind: 'date' as const }] };
  const modelSaying = (text: string) =>
    new MockLanguageModelV3({ doGenerate: aiSdkReply({ type: 'text', text }) });
  const reporting = (...fields: object[]) => modelSaying(JSON.stringify({ fields }));

  it("tells the model today's date, by the clock and the zone, at each call", async () => {
    const model = reporting();
    let now = '2031-03-01T23:30:00Z';
    const port = aiSdk.createInference({
      model,
      clock: { now: () => new Date(now) },
      timeZone: 'Asia/Tokyo',
    });
    await port.infer(turnSaying('Due tomorrow').turn, schema);
    now = '2031-03-03T01:00:00Z';
    await port.infer(turnSaying('Due tomorrow').turn, schema);
    expect(model.doGenerateCalls.map(({ prompt }) => prompt[0]?.content)).toEqual([
      expect.stringContaining('Today is Sunday, 2031-03-02 (Asia/Tokyo)'),
      expect.stringContaining('Today is Monday, 2031-03-03 (Asia/Tokyo)'),
    ]);
    expect(model.doGenerateCalls[0]).toMatchObject({
      tools: undefined,
      prompt: [{ content: expect.stringContaining('"name":"due"') }, { content: [{ text: 'Due tomorrow' }] }],
    });
  });

  it.each([
    ['Make it high', 'Conversation'],
    ['It is urgent', 'Inferred'],
  ])('leaves the grade to the gate: "%s" gives %s', async (utterance, source) => {
    const model = reporting({ name: 'priority', value: 'High', confidence: 7, presence: 'literal' });
    const { gate, openTicket } = ticketDesk({ inference: aiSdk.createInference({ model }) });
    expect(await gate.wrap(openTicket, turnSaying(utterance)).execute({ priority: 'Low' })).toMatchObject({
      card: {
        affidavit: { fields: [{ value: 'High', provenance: { current: { source, confidence: 1 } } }] },
      },
    });
  });

  it('asks nothing when there are no words', async () => {
    const model = reporting();
    expect(await aiSdk.createInference({ model }).infer(turnSaying(null).turn, schema)).toEqual({});
    expect(model.doGenerateCalls).toEqual([]);
  });

  it('files nothing when the reply is not a report', async () => {
    const { gate, openTicket } = ticketDesk({
      inference: aiSdk.createInference({ model: modelSaying('Sure!') }),
    });
    await expect(gate.wrap(openTicket, turnSaying('high')).execute({ priority: 'High' })).rejects.toThrow(
      'No object generated',
    );
    expect(await gate.count({ allTenants: true })).toBe(0);
  });
});
