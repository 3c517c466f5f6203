import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { onTestFinished } from 'vitest';

/** Stands on loopback between the gateway and a test's server, so that the test can take the network away. */
export async function relayTo(serverUrl: string) {
  const url = new URL(serverUrl);
  const [port, host] = [Number(url.port), url.hostname];
  const sockets: Socket[] = [];
  const relay = {
    url: '',
    /** What becomes of new connections. */
    newOnes: 'work' as 'work' | 'drop' | 'hang',
    drop() {
      for (const socket of sockets.splice(0)) socket.destroy();
    },
    /** The open connections carry nothing more, and neither end is told. */
    silence() {
      for (const socket of sockets) socket.unpipe().resume();
    },
  };
  const listener = createServer({ allowHalfOpen: true, noDelay: true }, (client) => {
    sockets.push(client.on('error', () => {}));
    if (relay.newOnes === 'drop') client.destroy();
    if (relay.newOnes !== 'work') return;
    const server = connect({ port, host, noDelay: true });
    sockets.push(server.on('error', () => {}));
    client.pipe(server).pipe(client);
  }).listen(0, '127.0.0.1');
  await once(listener, 'listening');
  onTestFinished(() => {
    listener.close();
    relay.drop();
  });
  url.host = `127.0.0.1:${(listener.address() as AddressInfo).port}`;
  relay.url = url.href;
  return relay;
}
