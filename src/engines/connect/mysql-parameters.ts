import {
  COUNT,
  type Given,
  oneOf,
  readParameters,
  TRUE_OR_FALSE,
  type UrlParameter,
  WHOLE_NUMBER,
} from './parameters.js';
import type { ServerUrl } from './server-url.js';

/** Every parameter that a MySQL URL may hold. Case, `-` and `_` do not count in a name. */
export const MYSQL_PARAMETERS = {
  // The flags of the mysql client.
  host: {},
  port: { takes: WHOLE_NUMBER },
  user: {},
  password: { variable: 'MYSQL_PWD' },
  database: {},
  socket: { also: ['socketPath', 'unix_socket'] },
  'connect-timeout': { takes: WHOLE_NUMBER },
  'ssl-mode': {
    takes: {
      pattern: /^(?:disabled?|prefer(?:red)?|required?|trust|verify[-_](?:ca|identity|full))$/i,
      inWords: 'DISABLED, PREFERRED, REQUIRED, VERIFY_CA or VERIFY_IDENTITY',
    },
  },
  'ssl-ca': { also: ['serverSslCert'] },
  'ssl-cert': {},
  'ssl-key': {},
  'ssl-crl': {},
  'ssl-verify-server-cert': { also: ['ssl_verify_identity'], takes: TRUE_OR_FALSE },
  'tls-version': {
    also: ['tlsVersions', 'enabledTLSProtocols'],
    takes: { pattern: /^TLSv1\.[23](?:,TLSv1\.[23])?$/, inWords: 'TLSv1.2, TLSv1.3 or both' },
  },
  'get-server-public-key': { also: ['allowPublicKeyRetrieval'], takes: TRUE_OR_FALSE },
  'server-public-key-path': { also: ['serverRSAPublicKeyFile'] },
  'enable-cleartext-plugin': { also: ['allowCleartextPasswords'], takes: TRUE_OR_FALSE },
  // mysql2's, Prisma's, JDBC's and Go's.
  ssl: {},
  sslaccept: { takes: oneOf('strict', 'accept_invalid_certs') },
  sslcert: {},
  tls: { takes: oneOf('true', 'false', 'skip-verify', 'preferred') },
  useSSL: { takes: TRUE_OR_FALSE },
  requireSSL: { takes: TRUE_OR_FALSE },
  verifyServerCertificate: { also: ['ssl_verify_cert'], takes: TRUE_OR_FALSE },
  connectTimeout: { takes: WHOLE_NUMBER },
  connection_limit: { takes: COUNT },
  // These pass where they ask for what the gateway does anyway.
  charset: {
    also: ['default-character-set', 'characterEncoding', 'encoding'],
    takes: { pattern: /^utf-?8(?:mb4)?$/i, inWords: 'utf8mb4' },
  },
  useUnicode: { takes: oneOf('true') },
  timezone: {
    also: ['serverTimezone', 'connectionTimeZone'],
    takes: { pattern: /^(?:UTC|Z|[+ ]00:00)$/, inWords: 'UTC' },
  },
  reconnect: { also: ['autoReconnect'], takes: oneOf('true') },
} satisfies Record<string, UrlParameter>;

export type MysqlParameters = Given<typeof MYSQL_PARAMETERS>;

export function mysqlParameters({ user, password, hosts, database, parameters }: ServerUrl): MysqlParameters {
  const parts = Object.entries({ user, password, database, ...hosts[0] }).filter(([, value]) => value !== '');
  return readParameters(MYSQL_PARAMETERS, [...parts, ...parameters], (name) =>
    name.replace(/[-_]/g, '').toLowerCase(),
  );
}
