// Opens every connection to MySQL and MariaDB.
import { once } from 'node:events';
import type { Socket } from 'node:net';
import mysql, { type Connection, type ConnectionOptions } from 'mysql2';
import type { MysqlAddress } from './mysql-address.js';
import { dial } from './socket.js';
import { type Encrypt, prepareTls, textOf } from './tls.js';

/** Its errors are heard, so none ends the process. */
export type MysqlConnection = Connection & { stream: Socket };

const CLIENT_SSL = 0x800;
const ERROR_PACKET = 0xff;

const NEEDS_TLS_OR_KEY =
  'The server takes this password only over TLS or under its RSA key. Turn TLS on, or add server-public-key-path=FILE to the URL';

/** `options` are the driver's. Nothing of the URL reaches them, so no URL can change how a value is read. */
export async function connectMysql(
  address: MysqlAddress,
  options: ConnectionOptions,
): Promise<MysqlConnection> {
  const { place, mode, user, password, database, publicKey } = address;
  const staysPlain = mode === 'DISABLED' || (mode === 'PREFERRED' && 'path' in place);
  const prepared = staysPlain ? null : prepareTls(address.tls);
  return dial(place, address, async (socket) => {
    const encrypt = prepared && (await offersTls(socket)) ? prepared : null;
    if (prepared && !encrypt && mode !== 'PREFERRED')
      throw new Error('The server does not offer TLS, which the URL asks for');
    const connection = mysql.createConnection({
      ...options,
      stream: socket,
      connectTimeout: 0,
      user,
      password,
      database,
      ...('path' in place && { socketPath: place.path }),
      ...(encrypt && { ssl: {} }),
      ...(publicKey && { serverPublicKey: textOf(publicKey) }),
      allowPublicKeyRetrieval: address.fetchesPublicKey,
      enableCleartextPlugin: address.allowsCleartext,
    }) as MysqlConnection;
    connection.on('error', () => {});
    if (encrypt) replaceTls(connection, encrypt, 'host' in place ? place.host : 'localhost');
    socket.resume();
    await once(connection, 'connect').catch((error: Error) => {
      throw /RSA public key/.test(error.message) ? new Error(NEEDS_TLS_OR_KEY) : error;
    });
    return connection;
  });
}

/** Looks at the server's greeting, and leaves it on the paused socket for the driver. */
function offersTls(socket: Socket): Promise<boolean> {
  return new Promise((resolve) => {
    let greeting = Buffer.alloc(0);
    socket.on('data', function look(chunk: Buffer): void {
      greeting = Buffer.concat([greeting, chunk]);
      if (greeting.length < 5 || greeting.length < 4 + greeting.readUIntLE(0, 3)) return;
      socket.off('data', look).pause().unshift(greeting);
      // After the version come a connection id, eight bytes of salt and a filler.
      const flagsAt = greeting.indexOf(0, 5) + 14;
      // A refusal, such as of too many connections, is the driver's to report.
      const isGreeting = greeting[4] !== ERROR_PACKET && flagsAt + 2 <= greeting.length;
      resolve(!isGreeting || (greeting.readUInt16LE(flagsAt) & CLIENT_SSL) !== 0);
    });
  });
}

/** The driver's own handshake takes a certificate for localhost as one for any IP address. */
function replaceTls(connection: MysqlConnection, encrypt: Encrypt, host: string): void {
  const { stream: socket, packetParser } = connection as MysqlConnection & {
    packetParser: { execute(chunk: Buffer): void };
  };
  const startTLS = (done: (error?: unknown) => void): void => {
    encrypt(socket.removeAllListeners('data'), host).then((secure) => {
      secure
        .on('error', (error) => socket.emit('error', error))
        .on('data', (chunk) => packetParser.execute(chunk));
      connection.stream = secure;
      done();
    }, done);
  };
  Object.assign(connection, { startTLS });
}
