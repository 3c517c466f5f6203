import { userInfo } from 'node:os';
import { mysqlParameters } from './mysql-parameters.js';
import { mysqlTls, type SslMode } from './mysql-tls.js';
import { isTrue } from './parameters.js';
import { type ServerUrl, UrlError } from './server-url.js';
import { connectTimeoutMs, type Dialling, KEEP_ALIVE_MS, type Place, portNumber } from './socket.js';
import { type Pem, pemFile, type TlsSettings } from './tls.js';

/** All that a URL says of a connection. */
export interface MysqlAddress extends Dialling {
  readonly place: Place;
  readonly mode: SslMode;
  readonly tls: TlsSettings;
  readonly user: string;
  readonly password: string;
  readonly database: string;
  /** The server's RSA key, which hides a password where TLS does not. */
  readonly publicKey: Pem | undefined;
  readonly fetchesPublicKey: boolean;
  readonly allowsCleartext: boolean;
  readonly maxConnections: number;
}

export function mysqlAddress(url: ServerUrl): MysqlAddress {
  if (url.hosts.length > 1) throw new UrlError('names several hosts. Name one.');
  const given = mysqlParameters(url);
  const host = given.host || 'localhost';
  const path = given.socket || (host.startsWith('/') && host);
  return {
    place: path ? { path } : { host, port: portNumber(given.port, 3306) },
    ...mysqlTls(given),
    user: given.user || userInfo().username,
    password: given.password ?? '',
    database: given.database ?? '',
    publicKey: pemFile(given['server-public-key-path']),
    fetchesPublicKey: isTrue(given['get-server-public-key']),
    allowsCleartext: isTrue(given['enable-cleartext-plugin']),
    maxConnections: Number(given.connection_limit ?? Infinity),
    connectTimeoutMs: connectTimeoutMs(given['connect-timeout'], given.connectTimeout),
    keepAliveMs: KEEP_ALIVE_MS,
  };
}
