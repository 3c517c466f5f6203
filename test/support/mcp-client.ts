import { Client, type ClientOptions } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { onTestFinished } from 'vitest';
import { programPath } from './cli.js';

/** Starts `countersign mcp` behind the SDK's client. It is closed when the test ends. */
export async function connectMcp(
  flags: string[],
  options: { client?: ClientOptions; env?: Record<string, string> } = {},
) {
  const client = new Client({ name: 'test', version: '1' }, options.client);
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [programPath, 'mcp', ...flags],
    env: options.env,
    stderr: 'pipe',
  });
  let logged = '';
  transport.stderr?.on('data', (chunk) => {
    logged += chunk;
  });
  onTestFinished(() => client.close());
  await client.connect(transport);
  return {
    client,
    /** Standard error so far. */
    log: () => logged,
    async call(name: string, input: Record<string, unknown> = {}) {
      const {
        content,
        structuredContent,
        isError = false,
      } = await client.callTool({ name, arguments: input });
      const text = content.map((part) => (part.type === 'text' ? part.text : '')).join('');
      return { text, isError, data: structuredContent as Record<string, unknown> };
    },
    /** As a crash would. */
    async kill() {
      const closed = new Promise<void>((resolve) => {
        client.onclose = resolve;
      });
      process.kill(transport.pid as number, 'SIGKILL');
      await closed;
    },
  };
}
