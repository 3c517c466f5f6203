// Stands in for an agent: makes one MCP call to a `countersign serve` on this machine, and prints the reply.
//   node call.mjs TOKEN TOOL ['{"its": "arguments"}']
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';

const [token, name, input = '{}'] = process.argv.slice(2);
const url = new URL(`http://127.0.0.1:${process.env.COUNTERSIGN_PORT || 4747}/mcp`);
const requestInit = { headers: { Authorization: `Bearer ${token}` } };
const client = new Client({ name: 'call', version: '1' });
try {
  await client.connect(new StreamableHTTPClientTransport(url, { requestInit }));
  const { content, isError } = await client.callTool({ name, arguments: JSON.parse(input) });
  for (const { text } of content) console.log(text);
  process.exitCode = isError ? 1 : 0;
} catch (error) {
  console.error(`The call to ${url} failed: ${error.message}`);
  process.exitCode = 2;
}
await client.close();
