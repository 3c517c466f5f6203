// The soak uses this file too, so it imports nothing of the test runner's.
import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';

/** Stands on loopback between the gateway and a test's server, so that the test can take the network away. */
export async function startRelay(serverUrl: string) {
  const url = new URL(serverUrl);
  const [port, host] = [Number(url.port), url.hostname];
  const sockets = new Set<Socket>();
  const silent = new WeakSet<Socket>();
  const keep = (socket: Socket) =>
    sockets.add(socket.on('error', () => {}).on('close', () => sockets.delete(socket)));
  const relay = {
    url: '',
    /** What becomes of new connections. */
    newOnes: 'work' as 'work' | 'drop' | 'hang' | 'hang once',
    drop() {
      for (const socket of sockets) socket.destroy();
    },
    /** The open connections carry nothing more, and neither end is told. */
    silence() {
      for (const socket of sockets) silent.add(socket.unpipe().resume());
    },
    close() {
      listener.close();
      relay.drop();
    },
  };
  const listener = createServer({ allowHalfOpen: true, noDelay: true }, (client) => {
    keep(client);
    const fate = relay.newOnes;
    if (fate === 'hang once') relay.newOnes = 'work';
    if (fate === 'drop') client.destroy();
    if (fate !== 'work') return;
    const server = connect({ port, host, noDelay: true });
    keep(server);
    client.pipe(server).pipe(client);
    client.on('error', () => silent.has(client) || server.destroy());
    server.on('error', () => silent.has(server) || client.destroy());
  }).listen(0, '127.0.0.1');
  await once(listener, 'listening');
  url.host = `127.0.0.1:${(listener.address() as AddressInfo).port}`;
  relay.url = url.href;
  return relay;
}
