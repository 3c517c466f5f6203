import { Client, InMemoryTransport } from '@modelcontextprotocol/client';
import { encode as cl100k } from 'gpt-tokenizer/encoding/cl100k_base';
import { encode as o200k } from 'gpt-tokenizer/encoding/o200k_base';
import { onTestFinished } from 'vitest';
import { createMcpServer } from '../../src/adapters/mcp.js';
import type { Session } from '../../src/index.js';

export const tokensIn = (text: string) => Math.max(o200k(text).length, cl100k(text).length);

/** An MCP client of one session, in this process. */
export async function overMcp(session: Session) {
  const client = new Client({ name: 'test', version: '1' });
  const [clientEnd, serverEnd] = InMemoryTransport.createLinkedPair();
  await createMcpServer(session).connect(serverEnd);
  await client.connect(clientEnd);
  onTestFinished(() => client.close());
  return {
    client,
    async call(name: string, input: Record<string, unknown> = {}) {
      const result = await client.callTool({ name, arguments: input });
      return {
        text: String(Object(result.content[0]).text),
        data: Object(result.structuredContent),
        get tokens() {
          return tokensIn(JSON.stringify(result));
        },
      };
    },
  };
}
