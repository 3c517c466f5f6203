import { randomUUID } from 'node:crypto';
import { createMcpHandler } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { createMcpServer } from '../../adapters/mcp.js';
import type { LiveGateway } from '../../gateway/live-gateway.js';
import type { Offer } from '../../gateway/session.js';
import type { CallObserver } from '../../tools/tool.js';
import { admit } from '../http/admit.js';
import type { Exchange } from '../http/context.js';
import { HttpError } from '../http/http-error.js';
import { callerKey } from '../http/rate-limits.js';
import { readJson } from '../http/read-json.js';
import type { Site } from '../site.js';
import { Listeners } from './listeners.js';
import { sessionsOf } from './sessions.js';
import { watchCall } from './watch-call.js';

const SESSION_HEADER = 'Mcp-Session-Id';

const requestId = z.union([z.string(), z.number()]).optional();
const envelope = z.object({
  id: requestId,
  method: z.string(),
  params: z
    .object({ name: z.string().optional(), requestId, requestState: z.unknown().optional() })
    .optional(),
});

const serverFor: Parameters<typeof createMcpHandler>[0] = ({ authInfo }) =>
  createMcpServer(authInfo?.extra?.offer as Offer, {
    changes: true,
    observer: authInfo?.extra?.observer as CallObserver | undefined,
  });

export interface McpEndpoint {
  serve(c: Exchange): Promise<Response>;
  /** Ends the requests that only listen, which would outlast any grace. */
  endStreams(): void;
  close(): Promise<void>;
}

/** It keeps nothing between requests, so any process can answer any of them. */
export function createMcpEndpoint(site: Site, gateway: LiveGateway): McpEndpoint {
  const sessions = gateway.derived(sessionsOf);
  const listeners = new Listeners();
  const running = new Map<string, AbortController>();
  const handler = createMcpHandler(serverFor, {
    // `listeners` has a limit for each agent, so that one cannot take them all.
    maxSubscriptions: Number.MAX_SAFE_INTEGER,
    // The client is told what was wrong with its request, and the message may quote it.
    onerror: ({ name }) => site.log.debug({ error: name }, 'An MCP request was not served.'),
  });
  const stopFollowing = gateway.onChange(() => {
    handler.notify.toolsChanged();
    listeners.toolsChanged();
  });

  async function serve(c: Exchange): Promise<Response> {
    let offerFor = sessions();
    let agent = await admit(c, site, 'agent');
    const { outgoing } = c.env;
    if (c.req.method === 'GET' && c.req.header(SESSION_HEADER)) return listeners.stream(agent, outgoing);
    if (c.req.method !== 'POST')
      throw new HttpError(405, 'method-not-allowed', 'MCP takes POST.', { Allow: 'POST' });
    const parsedBody = await readJson(c, site.limits.maxBodyBytes);
    // Each call in one would run, and all would count as one request.
    if (Array.isArray(parsedBody))
      throw new HttpError(400, 'invalid-request', 'Send one message in each request, not a batch.');
    const { id, method, params } = envelope.safeParse(parsedBody).data ?? {};
    // The contract says where a JWT holds its roles, so a credential is read under the one that the call runs under.
    while (offerFor !== sessions()) {
      offerFor = sessions();
      agent = await admit(c, site, 'agent');
    }
    const offer = offerFor(agent);
    const keyOf = (call: unknown): string =>
      JSON.stringify([callerKey(agent), c.req.header(SESSION_HEADER), call]);

    // A current client cancels by hanging up. An older one sends a notice that names the call by an id of its
    // own, so it is given a session id, whose only use is to tell apart the clients that share a token.
    if (method === 'initialize') outgoing.setHeader(SESSION_HEADER, randomUUID());
    if (method === 'notifications/cancelled') running.get(keyOf(params?.requestId))?.abort();
    const cancellation = new AbortController();
    const key = keyOf(id);
    const observer =
      method === 'tools/call' ? watchCall(c, offer, params ?? {}, cancellation.signal) : undefined;
    if (observer) running.set(key, cancellation);
    if (method === 'subscriptions/listen')
      listeners.add(agent, outgoing, { end: () => cancellation.abort() });
    const onClose = (): void => {
      if (running.get(key) === cancellation) running.delete(key);
      if (!outgoing.writableFinished) cancellation.abort();
    };
    if (outgoing.destroyed) onClose();
    else outgoing.once('close', onClose);

    const { headers } = c.req.raw;
    return handler.fetch(new Request(c.req.url, { method: 'POST', headers, signal: cancellation.signal }), {
      parsedBody,
      authInfo: { token: '', clientId: agent.name, scopes: [], extra: { offer, observer } },
    });
  }

  return {
    serve,
    endStreams() {
      stopFollowing();
      listeners.close();
    },
    close: () => handler.close(),
  };
}
