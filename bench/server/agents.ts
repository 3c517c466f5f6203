// The load: requests as the real MCP client makes them, replayed with less overhead than that client has.
import { Agent, request } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';

export const AGENTS = 200;

const SQL = 'SELECT id, city FROM customers WHERE id = 1';

export interface Call {
  readonly headers: Record<string, string>;
  readonly body: string;
}

/** Makes one read, and returns the request that carried it. */
export async function recordCall(origin: string, token: string, mode: 'auto' | 'legacy'): Promise<Call> {
  let call: Call | undefined;
  const client = new Client({ name: 'bench', version: '1' }, { versionNegotiation: { mode } });
  await client.connect(
    new StreamableHTTPClientTransport(new URL('/mcp', origin), {
      requestInit: { headers: { authorization: `Bearer ${token}` } },
      fetch(url, init) {
        const body = String(init?.body);
        if (body.includes('tools/call'))
          call = { headers: Object.fromEntries(new Headers(init?.headers)), body };
        return fetch(url, init);
      },
    }),
  );
  await client.callTool({ name: 'run_query', arguments: { sql: SQL } });
  await client.close();
  if (!call) throw new Error('the client sent no call');
  return call;
}

/** Each token is an agent that reads again as soon as it has its answer. */
export async function runAgents(origin: string, tokens: string[], calls: Call[], seconds: number) {
  const tally = { reads: 0, refusedForRate: 0, errors: 0 };
  const agent = new Agent({ keepAlive: true });
  const start = performance.now();
  const send = (token: string, { headers, body }: Call) =>
    new Promise<{ status?: number; answer: string }>((resolve, reject) => {
      const options = { method: 'POST', agent, headers: { ...headers, authorization: `Bearer ${token}` } };
      request(`${origin}/mcp`, options, (response) =>
        text(response).then((answer) => resolve({ status: response.statusCode, answer }), reject),
      )
        .on('error', reject)
        .end(body);
    });
  await Promise.all(
    tokens.map(async (token, index) => {
      while (performance.now() - start < seconds * 1000) {
        const reply = await send(token, calls[index % calls.length] as Call).catch(() => null);
        if (reply?.status === 200 && reply.answer.includes('[[1,"Porto"]]')) tally.reads++;
        else if (reply?.status !== 429) tally.errors++;
        else {
          tally.refusedForRate++;
          await sleep(1000);
        }
      }
    }),
  );
  agent.destroy();
  return { ...tally, perSecond: tally.reads / ((performance.now() - start) / 1000) };
}
