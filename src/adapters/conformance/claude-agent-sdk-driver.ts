import { Client, InMemoryTransport, ProtocolError } from '@modelcontextprotocol/client';
import { VERSION } from '../../common/package.js';
import { Refusal } from '../../protocol/refusal.js';
import type { AdapterDriver } from '../../testing/conformance/adapter-driver.js';
import { gatedTools } from '../claude-agent-sdk.js';
import { definitionsOf } from './definitions.js';

/** The SDK reaches these tools by MCP, so an MCP client is their entry point, and the SDK need not be installed. */
export const driver: AdapterDriver = {
  name: 'claude-agent-sdk',
  async build(gate, tools, onResult) {
    let current: unknown;
    const { instance } = gatedTools(gate, definitionsOf(tools), { onResult, context: () => current });
    const client = new Client({ name: 'conformance', version: VERSION });
    const [clientEnd, serverEnd] = InMemoryTransport.createLinkedPair();
    await instance.connect(serverEnd);
    await client.connect(clientEnd);
    return async ({ tool: name, args, context, approvals }) => {
      current = context;
      const { content } = await client
        .callTool({ name, arguments: args, _meta: { messages: approvals.map((approved) => ({ approved })) } })
        .catch(asRefusal);
      return content.map((block) => (block.type === 'text' ? block.text : '')).join('');
    };
  },
};

function asRefusal(error: unknown): never {
  const code = error instanceof ProtocolError && Object(error.data).code;
  throw code ? new Refusal(code, error.message) : error;
}
