import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { messageOf, SetupError } from '../../common/setup-error.js';

export const LOOPBACK = '127.0.0.1';

/** Longer than a load balancer's usual minute, so that it never reuses a connection as we close it. */
const KEEP_ALIVE_MS = 65_000;
const RECEIVE_MS = 30_000;
const DRAIN_POLL_MS = 25;

export interface Listener {
  readonly server: Server;
  /** Where a program on this machine reaches it. */
  readonly origin: string;
}

export class PortUnavailable extends SetupError {}

/** Port 0 is any free port. */
export async function listen(host: string, port: number): Promise<Listener> {
  const server = createServer({
    keepAliveTimeout: KEEP_ALIVE_MS,
    requestTimeout: RECEIVE_MS,
    // By default Node looks only every 30 seconds, which would double the limit.
    connectionsCheckingInterval: 1000,
  });
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code !== 'EADDRINUSE' && code !== 'EACCES')
      throw new SetupError(`Cannot listen on ${host}: ${messageOf(error)}. Check --host.`);
    const why = code === 'EACCES' ? 'is not open to this user' : 'is in use';
    throw new PortUnavailable(
      `Port ${port} of ${host} ${why}. Pass another --port, or --port 0 for any free one.`,
    );
  }
  const { address, port: bound } = server.address() as AddressInfo;
  const reachable = address === '0.0.0.0' || address === '::' ? LOOPBACK : address;
  const { origin } = new URL(`http://${isIPv6(reachable) ? `[${reachable}]` : reachable}:${bound}`);
  return { server, origin };
}

/** Takes no more connections, lets requests under way finish, and cuts off those that outlast `graceMs`. Gives their number. */
export async function drain(server: Server, graceMs: number): Promise<number> {
  const closed = once(server.close(), 'close');
  server.prependListener('request', (_request, response) => response.setHeader('Connection', 'close'));
  const idle = setInterval(() => server.closeIdleConnections(), DRAIN_POLL_MS);
  let cutOff = 0;
  const deadline = setTimeout(() => {
    server.closeIdleConnections();
    server.getConnections((_error, open) => {
      cutOff = open;
      server.closeAllConnections();
    });
  }, graceMs);
  await closed;
  clearInterval(idle);
  clearTimeout(deadline);
  return cutOff;
}
