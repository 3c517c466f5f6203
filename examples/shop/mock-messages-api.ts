// The Claude Agent SDK has no mock model, so this stands in for the API that it calls.
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { scriptedAnswer, scriptedCalls } from './shop.js';

/** Starts it on loopback. Returns an environment in which the SDK talks to nothing else, and has an empty home. */
export async function mockApi(): Promise<NodeJS.ProcessEnv> {
  const server = createServer(async (request, response) => {
    if (request.url?.split('?')[0] !== '/v1/messages') return void response.writeHead(404).end();
    const { messages }: { messages: { role: string }[] } = JSON.parse(await text(request));
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const event of reply(messages.filter(({ role }) => role === 'assistant').length))
      response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    response.end();
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const home = mkdtempSync(join(tmpdir(), 'countersign-example-'));
  process.once('exit', () => rmSync(home, { recursive: true, force: true }));
  return {
    PATH: process.env.PATH,
    HOME: home,
    CLAUDE_CONFIG_DIR: home,
    ANTHROPIC_BASE_URL: origin,
    ANTHROPIC_API_KEY: 'mock',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    HTTPS_PROXY: origin,
    NO_PROXY: '127.0.0.1',
  };
}

function reply(step: number): ({ type: string } & Record<string, unknown>)[] {
  const call = scriptedCalls[step];
  const usage = { input_tokens: 80, output_tokens: 1 };
  const [block, delta] = call
    ? [
        { type: 'tool_use', id: `toolu_${step}`, name: `mcp__countersign__${call.name}`, input: {} },
        { type: 'input_json_delta', partial_json: JSON.stringify(call.args) },
      ]
    : [
        { type: 'text', text: '' },
        { type: 'text_delta', text: scriptedAnswer },
      ];
  return [
    {
      type: 'message_start',
      message: { id: `msg_${step}`, type: 'message', role: 'assistant', model: 'mock', content: [], usage },
    },
    { type: 'content_block_start', index: 0, content_block: block },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    {
      type: 'message_delta',
      delta: { stop_reason: call ? 'tool_use' : 'end_turn' },
      usage: { output_tokens: 20 },
    },
    { type: 'message_stop' },
  ];
}
