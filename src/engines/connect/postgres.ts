// Opens every connection to PostgreSQL: the target's and the Docket's.
import { once } from 'node:events';
import type { Socket } from 'node:net';
import pg from 'pg';
import { messageOf } from '../../common/setup-error.js';
import { CANCEL_TIMEOUT_MS } from '../limits.js';
import type { PostgresAddress, PostgresServer, Transport } from './postgres-address.js';
import { passwordFor, signIn } from './postgres-sign-in.js';
import { dial } from './socket.js';
import { type Encrypt, HandshakeError, prepareTls } from './tls.js';

export interface PostgresSession {
  /** Its errors are heard, so none ends the process. */
  readonly client: pg.Client;
  /** No pooler shares the session, which therefore keeps settings and prepared statements. */
  isDirect(): Promise<boolean>;
  /** Asks the server to stop the query in hand. Never rejects. */
  cancel(): Promise<void>;
}

export type ClientOptions = Pick<pg.ClientConfig, 'types' | 'query_timeout'>;

const SSL_REQUEST = 80877103;
const CANCEL_REQUEST = 80877102;
const CANNOT_CONNECT_NOW = '57P03';

const KIND_OF_SERVER = `SELECT ARRAY[
  CASE WHEN pg_catalog.pg_is_in_recovery() THEN 'standby' ELSE 'primary' END,
  CASE pg_catalog.current_setting('transaction_read_only') WHEN 'on' THEN 'read-only' ELSE 'read-write' END] AS kinds`;

/** Tries each server in turn, as libpq does, until one answers and is of the kind wanted. */
export async function connectPostgres(
  address: PostgresAddress,
  options: ClientOptions = {},
): Promise<PostgresSession> {
  let failure: unknown;
  for (const wanted of address.wanted === 'prefer-standby' ? ['standby', 'any'] : [address.wanted])
    for (const server of address.servers) {
      try {
        return await connectTo(server, { ...address, wanted }, options);
      } catch (error) {
        if (error instanceof pg.DatabaseError && error.code !== CANNOT_CONNECT_NOW) throw error;
        failure = error;
      }
    }
  throw failure;
}

async function connectTo(
  server: PostgresServer,
  address: PostgresAddress,
  options: ClientOptions,
): Promise<PostgresSession> {
  const transports: readonly Transport[] = 'path' in server.place ? ['plain'] : address.transports;
  const encrypt = transports.includes('tls') ? prepareTls(address.tls) : null;
  let wasEncrypted = false;
  const attempt = (transport: Transport | undefined, mayStayPlain: boolean): Promise<PostgresSession> =>
    dial(server.place, address, async (socket) => {
      const secured = transport === 'tls' && encrypt && (await startTls(socket, server, address, encrypt));
      if (transport === 'tls' && !secured && !mayStayPlain)
        throw new Error('The server does not offer TLS, which the URL asks for');
      wasEncrypted = Boolean(secured);
      return startSession(secured || socket, secured ? encrypt : null, server, address, options);
    });

  const [first, second] = transports;
  try {
    return await attempt(first, second === 'plain');
  } catch (error) {
    const mayPassOtherwise =
      error instanceof HandshakeError ||
      (error instanceof pg.DatabaseError &&
        error.code?.startsWith('28') &&
        wasEncrypted === (first === 'tls'));
    if (!second || !mayPassOtherwise) throw error;
    return attempt(second, false).catch((next: unknown) => {
      if (next instanceof Error && next.message !== messageOf(error))
        next.message = `${messageOf(error)}; ${second === 'tls' ? 'with' : 'without'} TLS: ${next.message}`;
      throw next;
    });
  }
}

/** Null if the server has no TLS. */
async function startTls(
  socket: Socket,
  { host }: PostgresServer,
  address: PostgresAddress,
  encrypt: Encrypt,
): Promise<Socket | null> {
  if (!address.startsWithTls) {
    socket.write(message(SSL_REQUEST));
    // Anything after the one byte would be plain text that passes for the server's.
    const answer = String((await once(socket, 'data'))[0]);
    if (answer === 'N') return null;
    if (answer !== 'S') throw new Error('The server gave no proper answer to the request for TLS');
  }
  const secure = await encrypt(socket, host);
  if (address.startsWithTls && !secure.alpnProtocol)
    throw new Error('The server does not take sslnegotiation=direct');
  return secure;
}

async function startSession(
  stream: Socket,
  encrypt: Encrypt | null,
  server: PostgresServer,
  address: PostgresAddress,
  options: ClientOptions,
): Promise<PostgresSession> {
  // The driver is given a socket that is ready, and a start-up message that owes nothing to its own defaults.
  const client = new pg.Client({
    ...options,
    stream: () =>
      Object.assign(stream, { connect: () => process.nextTick(() => client.connection.emit('connect')) }),
    ssl: false,
    sslnegotiation: 'postgres',
    user: address.startup.user,
    password: () => passwordFor(address, server),
    enableChannelBinding: encrypt !== null && address.channelBinding !== 'disable',
  }) as pg.Client & Record<'processID' | 'secretKey', number>;
  Object.assign(client, { getStartupConf: () => address.startup }).on('error', () => {});
  await signIn(client, address, encrypt !== null);
  if (
    address.wanted !== 'any' &&
    !(await client.query(KIND_OF_SERVER)).rows[0].kinds.includes(address.wanted)
  )
    throw new Error(`The server is not ${address.wanted}, as target_session_attrs asks`);

  // A host name may stand for several servers, and only one has the query.
  const place = stream.remoteAddress ? { host: stream.remoteAddress, port: server.port } : server.place;
  return {
    client,
    // A pooler such as PgBouncer makes up the process id that it gives its client.
    isDirect: async () =>
      !address.isPooled &&
      (await client.query('SELECT pg_catalog.pg_backend_pid() AS id')).rows[0].id === client.processID,
    cancel: () =>
      dial(place, { connectTimeoutMs: CANCEL_TIMEOUT_MS, keepAliveMs: null }, async (socket) => {
        const channel = encrypt ? await startTls(socket, server, address, encrypt) : socket;
        if (!channel) throw new Error('The server no longer offers TLS');
        channel.resume().write(message(CANCEL_REQUEST, client.processID, client.secretKey));
        await once(channel, 'close');
      }).catch(() => {}),
  };
}

function message(...words: number[]): Buffer {
  const bytes = Buffer.alloc(4 * (words.length + 1));
  for (const [index, word] of [bytes.length, ...words].entries()) bytes.writeInt32BE(word, 4 * index);
  return bytes;
}
