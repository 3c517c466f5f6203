import { existsSync, statSync } from 'node:fs';
import { isIP } from 'node:net';
import { homedir, userInfo } from 'node:os';
import { join } from 'node:path';
import { isTrue } from './parameters.js';
import { type PostgresParameters, postgresParameters, startupOptions } from './postgres-parameters.js';
import { type ServerUrl, UrlError } from './server-url.js';
import { connectTimeoutMs, type Dialling, KEEP_ALIVE_MS, type Place, portNumber } from './socket.js';
import { pemFile, type TlsSettings } from './tls.js';

export interface PostgresServer {
  /** The name for its certificate and the password file. */
  readonly host: string;
  readonly port: number;
  readonly place: Place;
}

export type Transport = 'plain' | 'tls';

/** All that a URL, the `PG*` variables and the home folder say of a connection. */
export interface PostgresAddress extends Dialling {
  readonly servers: readonly PostgresServer[];
  /** `target_session_attrs`. */
  readonly wanted: string;
  /** What to try over TCP, in order. */
  readonly transports: readonly Transport[];
  readonly tls: TlsSettings;
  readonly startsWithTls: boolean;
  readonly channelBinding: string;
  readonly requireAuth: string | undefined;
  readonly password: string | undefined;
  readonly passwordFile: string;
  readonly startup: {
    readonly user: string;
    readonly database: string;
    readonly application_name: string;
    readonly options?: string;
  };
  /** The URL says that a pooler shares the session. */
  readonly isPooled: boolean;
  readonly maxConnections: number;
}

const TRANSPORTS: Record<string, readonly Transport[]> = {
  disable: ['plain'],
  allow: ['plain', 'tls'],
  prefer: ['tls', 'plain'],
};

/** Where Debian's and PostgreSQL's own builds put the socket. */
const SOCKET_FOLDERS = ['/var/run/postgresql', '/tmp'];

export function postgresAddress(url: ServerUrl): PostgresAddress {
  const given = postgresParameters(url);
  const servers = serversOf(given);
  const mode = sslMode(given, url);
  const usesTls = mode !== 'disable' && servers.some(({ place }) => 'host' in place);
  const user = given.user || userInfo().username;
  const options = startupOptions(given);
  return {
    servers,
    wanted: given.target_session_attrs ?? 'any',
    transports: TRANSPORTS[mode] ?? ['tls'],
    tls: usesTls ? tlsOf(given, mode) : { roots: null, checksHost: false },
    startsWithTls: given.sslnegotiation === 'direct',
    channelBinding: given.channel_binding ?? 'prefer',
    requireAuth: given.require_auth,
    password: given.password || undefined,
    passwordFile: given.passfile || join(homedir(), '.pgpass'),
    startup: {
      user,
      database: given.dbname || user,
      application_name: given.application_name || given.fallback_application_name || 'countersign',
      ...(options && { options }),
    },
    isPooled: isTrue(given.pgbouncer) || given.prepareThreshold === '0',
    maxConnections: Number(given.connection_limit ?? Infinity),
    connectTimeoutMs: connectTimeoutMs(given.connect_timeout),
    keepAliveMs: isTrue(given.keepalives ?? '1')
      ? 1000 * Number(given.keepalives_idle ?? 0) || KEEP_ALIVE_MS
      : null,
  };
}

function serversOf({ host, hostaddr, port = '' }: PostgresParameters): PostgresServer[] {
  const [hosts, addresses, ports] = [
    host ? host.split(',') : [],
    hostaddr ? hostaddr.split(',') : [],
    port.split(','),
  ];
  const count = Math.max(hosts.length, addresses.length, 1);
  if (
    [hosts, addresses].some(({ length }) => length > 0 && length !== count) ||
    ![1, count].includes(ports.length)
  )
    throw new UrlError('has lists of host, hostaddr and port whose lengths differ.');
  return Array.from({ length: count }, (_, index) => {
    const port = portNumber(ports[index] ?? ports[0], 5432);
    const socketIn = (folder: string): string => join(folder, `.s.PGSQL.${port}`);
    const [named, address] = [hosts[index], addresses[index]];
    if (address && !isIP(address)) throw new UrlError('has a hostaddr that is not an IP address.');
    const target =
      address || named || SOCKET_FOLDERS.find((folder) => existsSync(socketIn(folder))) || 'localhost';
    const place = target.startsWith('/') ? { path: socketIn(target) } : { host: target, port };
    return { host: named || target, port, place };
  });
}

function sslMode(given: PostgresParameters, url: ServerUrl): string {
  const { ssl, sslaccept, sslrootcert, requiressl, sslnegotiation } = given;
  const isOff = ssl === 'false' || ssl === '0';
  const isOn = (ssl !== undefined && !isOff) || sslaccept === 'strict';
  const implied =
    sslrootcert === 'system' || (isOn && url.isJdbc)
      ? 'verify-full'
      : isOn || requiressl === '1'
        ? 'require'
        : isOff
          ? 'disable'
          : 'prefer';
  // What the URL itself implies outranks a weaker PGSSLMODE.
  const isWritten = url.parameters.some(([name]) => name === 'sslmode');
  const stated =
    given.sslmode && (isWritten || !(isOn && given.sslmode in TRANSPORTS)) ? given.sslmode : implied;
  const mode = sslaccept === 'strict' && stated !== 'disable' ? 'verify-full' : stated;
  if (sslrootcert === 'system' && mode !== 'verify-full')
    throw new UrlError('has sslrootcert=system, which proves nothing unless sslmode is verify-full.');
  if ((isOn || sslnegotiation === 'direct') && mode in TRANSPORTS)
    throw new UrlError(`asks for TLS, but has sslmode ${mode}. Use require or verify-full.`);
  return mode;
}

function tlsOf(given: PostgresParameters, mode: string): TlsSettings {
  const atHome = (name: string): string | undefined =>
    [join(homedir(), '.postgresql', name)].find(existsSync);
  // Prisma's sslcert is the root.
  const isPrisma = given.sslaccept !== undefined && !given.sslkey;
  const root = given.sslrootcert || (isPrisma && given.sslcert) || atHome('root.crt');
  if (mode === 'verify-ca' && !root)
    throw new UrlError('has sslmode verify-ca and no root certificate. Add sslrootcert=FILE.');
  const checksNothing =
    mode === 'no-verify' || (given.sslaccept === 'accept_invalid_certs' && !mode.startsWith('verify'));
  const usesSystem = root === 'system' || (!root && mode === 'verify-full');

  const certificate =
    isPrisma || given.sslcertmode === 'disable' ? undefined : given.sslcert || atHome('postgresql.crt');
  const key = certificate && (given.sslkey || atHome('postgresql.key'));
  if (certificate && !key)
    throw new UrlError(
      "has a client's certificate and no sslkey. Add that, or name the server's root as sslrootcert.",
    );
  if (key && isOpenToOthers(key))
    throw new UrlError(`has a key that other users can read. Run: chmod 600 ${key}`);
  return {
    roots: checksNothing ? null : usesSystem ? 'system' : (pemFile(root) ?? null),
    checksHost: mode === 'verify-full',
    certificate: pemFile(certificate),
    key: pemFile(key),
    passphrase: given.sslpassword,
    revoked: pemFile(given.sslcrl || atHome('root.crl')),
    minVersion: given.ssl_min_protocol_version,
    maxVersion: given.ssl_max_protocol_version,
    hidesHost: given.sslsni === '0',
    protocol: 'postgresql',
  };
}

/** libpq's rule: a group may read a key that root owns. */
function isOpenToOthers(key: string): boolean {
  const stats = process.platform === 'win32' ? undefined : statSync(key, { throwIfNoEntry: false });
  return stats !== undefined && (stats.mode & (stats.uid === 0 ? 0o037 : 0o077)) !== 0;
}
