// Requests as the real MCP client makes them, replayed with less overhead than that client has.
import { Agent, request } from 'node:http';
import { text } from 'node:stream/consumers';
import { recordCall } from '../server/agents.js';

export interface Reply {
  /** `ok`, a refusal's code, an HTTP status, or `no answer`. */
  readonly ending: string;
  // biome-ignore lint/suspicious/noExplicitAny: each tool has its own shape, which the soak checks.
  readonly data?: any;
}

export type Client = Awaited<ReturnType<typeof openClient>>;

export async function openClient(anyOrigin: string, anyToken: string) {
  const recorded = await recordCall(anyOrigin, anyToken, 'auto');
  const message = JSON.parse(recorded.body);
  const agent = new Agent({ keepAlive: true, timeout: 4000 });
  const send = (url: string, token: string, headers: object, body?: object) =>
    new Promise<Reply>((resolve, reject) => {
      const all = { 'content-type': 'application/json', ...headers, authorization: `Bearer ${token}` };
      request(url, { method: body ? 'POST' : 'GET', agent, headers: all }, (response) =>
        text(response)
          .then((answer) =>
            response.statusCode === 200
              ? { ending: 'ok', data: JSON.parse(/^data: (.*)/m.exec(answer)?.[1] ?? answer) }
              : { ending: `HTTP ${response.statusCode}` },
          )
          .then(resolve, reject),
      )
        .on('error', reject)
        .end(JSON.stringify(body));
    }).catch((): Reply => ({ ending: 'no answer' }));

  return {
    async tool(origin: string, token: string, name: string, input: object): Promise<Reply> {
      const call = { ...message, params: { ...message.params, name, arguments: input } };
      const reply = await send(`${origin}/mcp`, token, { ...recorded.headers, 'mcp-name': name }, call);
      if (reply.ending !== 'ok') return reply;
      const { result, error } = reply.data;
      if (!result) return { ending: `protocol error ${error?.code}` };
      return {
        ending: result.isError ? result.structuredContent.code : 'ok',
        data: result.structuredContent,
      };
    },
    api: (origin: string, token: string, path: string, body?: object) =>
      send(`${origin}/api/${path}`, token, {}, body),
    close: () => agent.destroy(),
  };
}
