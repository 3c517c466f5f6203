// Each framework's own agent loop, on a model that makes scripted calls and uses 100 tokens a step.
import { BaseChatModel } from '@langchain/core/language_models/chat_models';
import { AIMessage, AIMessageChunk, ToolMessage } from '@langchain/core/messages';
import { ChatGenerationChunk } from '@langchain/core/outputs';
import { fakeModel } from '@langchain/core/testing';
import { MessagesAnnotation, START, StateGraph } from '@langchain/langgraph';
import { ToolNode, toolsCondition } from '@langchain/langgraph/prebuilt';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import { Agent, run, setTracingDisabled, Usage } from '@openai/agents';
import { assistantMessage, functionCall, ScriptedModel } from '@openai/agents/testing';
import { generateText, simulateStreamingMiddleware, stepCountIs, streamText, wrapLanguageModel } from 'ai';
import { MockLanguageModelV3 } from 'ai/test';
import { createAgent } from 'langchain';
import * as aiSdk from '../../src/adapters/ai-sdk.js';
import * as claude from '../../src/adapters/claude-agent-sdk.js';
import * as langChain from '../../src/adapters/langchain.js';
import * as openAi from '../../src/adapters/openai-agents.js';
import type { Gate } from '../../src/gate/index.js';
import type { Session, Tool } from '../../src/index.js';

setTracingDisabled(true);

export interface Script {
  readonly session: Session;
  readonly tools?: readonly Tool[];
  readonly gated?: readonly [Gate, readonly aiSdk.ToolDefinition[], aiSdk.GatedToolsOptions?];
  readonly context?: Record<string, unknown>;
  readonly calls: readonly { readonly name: string; readonly args: Record<string, unknown> }[];
}

/** What the model was given for one call. `isError` is absent where the framework has no such flag. */
interface Reply {
  readonly text: string;
  readonly isError?: boolean;
}

export const PROMPT = 'Move Ada to Oslo.';

type Generated = Awaited<ReturnType<MockLanguageModelV3['doGenerate']>>;

export const aiSdkReply = (part: Generated['content'][number]): Generated => ({
  content: [part],
  finishReason: { unified: part.type === 'text' ? 'stop' : 'tool-calls', raw: undefined },
  usage: {
    inputTokens: { total: 80, noCache: 80, cacheRead: 0, cacheWrite: 0 },
    outputTokens: { total: 20, text: 20, reasoning: 0 },
  },
  warnings: [],
});

async function onAiSdk(
  { session, tools, gated, context, calls }: Script,
  streamed = false,
): Promise<Reply[]> {
  const left = [...calls];
  const model = new MockLanguageModelV3({
    async doGenerate() {
      const call = left.shift();
      if (!call) return aiSdkReply({ type: 'text', text: 'Done.' });
      const input = JSON.stringify(call.args);
      return aiSdkReply({ type: 'tool-call', toolCallId: `c${left.length}`, toolName: call.name, input });
    },
  });
  const settings = {
    prompt: PROMPT,
    tools: { ...aiSdk.sessionTools(session, { tools }), ...(gated && aiSdk.gatedTools(...gated)) },
    experimental_context: context,
    onStepFinish: aiSdk.tokenCounter(session),
    stopWhen: stepCountIs(20),
  };
  if (streamed) {
    const streaming = wrapLanguageModel({ model, middleware: simulateStreamingMiddleware() });
    await streamText({ model: streaming, ...settings }).text;
  } else await generateText({ model, ...settings });
  return (model.doGenerateCalls.at(-1)?.prompt ?? [])
    .flatMap((message) => (message.role === 'tool' ? message.content : []))
    .flatMap((part) => (part.type === 'tool-result' && 'value' in part.output ? [part.output] : []))
    .map(({ type, value }) => ({ text: String(value), isError: type === 'error-text' }));
}

/** Like a provider's, it streams a call's arguments in pieces, and its input and output tokens apart. */
class StreamingChatModel extends BaseChatModel {
  constructor(private readonly left: Script['calls'][number][]) {
    super({});
  }

  _llmType() {
    return 'streaming';
  }

  _generate = () => Promise.reject(new Error('The model was not asked to stream.'));
  override bindTools = () => this;

  override async *_streamResponseChunks() {
    const call = this.left.shift();
    const args = JSON.stringify(call?.args ?? {});
    const pieces = [
      {
        tool_call_chunks: call
          ? [{ index: 0, id: `c${this.left.length}`, name: call.name, args: args.slice(0, 1) }]
          : [],
        usage_metadata: { input_tokens: 80, output_tokens: 0, total_tokens: 80 },
      },
      {
        tool_call_chunks: call ? [{ index: 0, args: args.slice(1) }] : [],
        usage_metadata: { input_tokens: 0, output_tokens: 20, total_tokens: 20 },
      },
    ];
    for (const piece of pieces)
      yield new ChatGenerationChunk({ text: '', message: new AIMessageChunk({ content: '', ...piece }) });
  }
}

function fakeChatModel(calls: Script['calls']) {
  const usage_metadata = { input_tokens: 80, output_tokens: 20, total_tokens: 100 };
  const model = fakeModel();
  for (const [index, call] of calls.entries())
    model.respond(new AIMessage({ content: '', tool_calls: [{ ...call, id: `c${index}` }], usage_metadata }));
  return model.respond(new AIMessage({ content: 'Done.', usage_metadata }));
}

function langChainParts({ session, tools, gated, context, calls }: Script, streamed: boolean) {
  return {
    model: streamed ? new StreamingChatModel([...calls]) : fakeChatModel(calls),
    tools: [...langChain.sessionTools(session, { tools }), ...(gated ? langChain.gatedTools(...gated) : [])],
    input: { messages: [{ role: 'user', content: PROMPT }] },
    config: { context, callbacks: [langChain.tokenCounter(session)] },
  };
}

const toolReplies = ({ messages }: { messages: unknown[] }): Reply[] =>
  messages
    .filter((message) => ToolMessage.isInstance(message))
    .map(({ text, status }) => ({ text, isError: status === 'error' }));

async function streamedReplies(stream: AsyncIterable<[unknown, unknown]>): Promise<Reply[]> {
  const messages: unknown[] = [];
  for await (const [message] of stream) messages.push(message);
  return toolReplies({ messages });
}

async function onLangChain(script: Script, streamed = false): Promise<Reply[]> {
  const { model, tools, input, config } = langChainParts(script, streamed);
  const agent = createAgent({ model, tools });
  if (streamed) return streamedReplies(await agent.stream(input, { ...config, streamMode: 'messages' }));
  return toolReplies(await agent.invoke(input, config));
}

async function onLangGraph(script: Script, streamed = false): Promise<Reply[]> {
  const { model, tools, input, config } = langChainParts(script, streamed);
  const graph = new StateGraph(MessagesAnnotation)
    .addNode('model', async ({ messages }) => ({ messages: [await model.invoke(messages)] }))
    .addNode('tools', new ToolNode(tools))
    .addEdge(START, 'model')
    .addConditionalEdges('model', toolsCondition)
    .addEdge('tools', 'model')
    .compile();
  if (streamed) return streamedReplies(await graph.stream(input, { ...config, streamMode: 'messages' }));
  return toolReplies(await graph.invoke(input, config));
}

async function onOpenAiAgents(
  { session, tools, gated, context, calls }: Script,
  streamed = false,
): Promise<Reply[]> {
  const items = calls.map(({ name, args }, index) => functionCall(name, args, { callId: `c${index}` }));
  const agent = new Agent({
    name: 'test',
    model: new ScriptedModel(
      [...items, assistantMessage('Done.')].map((item) => ({
        output: [item],
        usage: new Usage({ inputTokens: 80, outputTokens: 20, totalTokens: 100 }),
      })),
    ),
    tools: [...openAi.sessionTools(session, { tools }), ...(gated ? openAi.gatedTools(...gated) : [])],
    outputGuardrails: [openAi.tokenCounter(session)],
  });
  const options = { context, ...openAi.unknownCalls(session) };
  const result = await (streamed
    ? run(agent, PROMPT, { ...options, stream: true })
    : run(agent, PROMPT, options));
  if ('completed' in result) await result.completed;
  return result.newItems.flatMap((item) =>
    item.type === 'tool_call_output_item' ? [{ text: String(item.output) }] : [],
  );
}

/** The SDK's loop is a large native program, which examples.test.ts runs. Here a client of its MCP package calls. */
async function onInProcessServers({ session, tools, gated, context, calls }: Script): Promise<Reply[]> {
  const options = { context: () => context };
  const servers = [claude.sessionTools(session, { tools, ...options })];
  if (gated) servers.push(claude.gatedTools(gated[0], gated[1], { ...gated[2], ...options }));
  const clients = new Map<string, Client>();
  for (const { instance } of servers) {
    const client = new Client({ name: 'test', version: '1' });
    const [clientEnd, serverEnd] = InMemoryTransport.createLinkedPair();
    await instance.connect(serverEnd);
    await client.connect(clientEnd);
    for (const { name } of (await client.listTools()).tools) clients.set(name, client);
  }
  const count = claude.tokenCounter(session);
  const step = (id: number, content: object[] = []) => ({
    type: 'assistant',
    message: { id, content, usage: { input_tokens: 80, output_tokens: 20 } },
  });
  const replies: Reply[] = [];
  for (const [index, { name, args }] of calls.entries()) {
    await count(step(index, [{ type: 'tool_use', name: `mcp__countersign__${name}` }]));
    const result = await clients.get(name)?.callTool({ name, arguments: args });
    // As the SDK does, this prefers a structured result to the text.
    const text = JSON.stringify(result?.structuredContent) ?? Object(result?.content)[0]?.text;
    replies.push({ text, isError: result?.isError === true });
  }
  await count(step(calls.length));
  return replies;
}

export const FRAMEWORKS = Object.entries<(script: Script) => Promise<Reply[]>>({
  'the AI SDK': onAiSdk,
  'the AI SDK, streaming': (script) => onAiSdk(script, true),
  LangChain: onLangChain,
  'LangChain, streaming': (script) => onLangChain(script, true),
  LangGraph: onLangGraph,
  'LangGraph, streaming': (script) => onLangGraph(script, true),
  'OpenAI Agents': onOpenAiAgents,
  'OpenAI Agents, streaming': (script) => onOpenAiAgents(script, true),
  'the in-process MCP servers': onInProcessServers,
});
