// Where a Trino URL leads, and as whom.
import { isTrue, oneOf, readParameters, TRUE_OR_FALSE, WHOLE_NUMBER } from '../connect/parameters.js';
import { type ServerUrl, UrlError } from '../connect/server-url.js';
import { connectTimeoutMs, portNumber } from '../connect/socket.js';
import { pemFile, type TlsSettings } from '../connect/tls.js';

export interface TrinoAddress {
  readonly host: string;
  readonly port: number;
  readonly tls: TlsSettings | null;
  readonly connectTimeoutMs: number;
  readonly catalog: string;
  readonly schema: string | null;
  /** They go with every request. */
  readonly headers: Readonly<Record<string, string>>;
}

const HEADER_TEXT = { pattern: /^[ -~]+$/, inWords: 'plain ASCII text' };

/** The JDBC driver's names, and the Python client's beside them. */
const PARAMETERS = {
  user: {},
  password: { variable: 'TRINO_PASSWORD' },
  accessToken: { takes: HEADER_TEXT, also: ['access_token'], variable: 'TRINO_ACCESS_TOKEN' },
  SSL: { takes: TRUE_OR_FALSE },
  SSLVerification: { takes: oneOf('FULL', 'CA', 'NONE') },
  SSLTrustStorePath: { also: ['sslrootcert'] },
  source: { takes: HEADER_TEXT },
  clientTags: { takes: HEADER_TEXT },
  connect_timeout: { takes: WHOLE_NUMBER },
};

const FORM = 'Write trino://USER@HOST:PORT/CATALOG.';

export function trinoAddress(url: ServerUrl): TrinoAddress {
  const given = readParameters(PARAMETERS, url.parameters, (name) => name.toLowerCase());
  const [place, another] = url.hosts;
  const [catalog, schema, surplus] = url.database.toLowerCase().split('/');
  if (!place?.host || another) throw new UrlError(`must name one host. ${FORM}`);
  if (!catalog || surplus) throw new UrlError(`must name a catalog, and after it at most a schema. ${FORM}`);
  const user = url.user || given.user;
  const password = url.password || given.password;
  const token = given.accessToken;
  if (!user && !token) throw new UrlError(`names no user. ${FORM}`);
  if (/[^ -~\xa0-\xff]/.test(`${user}${password}`))
    throw new UrlError(
      'has a user or password with a character outside Latin-1, which is all that Trino reads.',
    );
  if (password && token) throw new UrlError('has both a password and an access token. Keep one.');

  const hasSecret = Boolean(password || token);
  const impliesTls =
    hasSecret || place.port === '443' || Boolean(given.SSLTrustStorePath ?? given.SSLVerification);
  const usesTls = given.SSL === undefined ? impliesTls : isTrue(given.SSL);
  if (hasSecret && !usesTls)
    throw new UrlError('would send its password or token unencrypted. Remove SSL=false.');
  const checks = given.SSLVerification ?? 'FULL';
  const roots = checks === 'NONE' ? null : (pemFile(given.SSLTrustStorePath) ?? 'system');
  return {
    host: place.host,
    port: portNumber(place.port, usesTls ? 443 : 8080),
    tls: usesTls ? { roots, checksHost: checks === 'FULL' } : null,
    connectTimeoutMs: connectTimeoutMs(given.connect_timeout),
    catalog,
    schema: schema || null,
    headers: {
      ...(user && { 'X-Trino-User': user }),
      ...(password && {
        Authorization: `Basic ${Buffer.from(`${user}:${password}`, 'latin1').toString('base64')}`,
      }),
      ...(token && { Authorization: `Bearer ${token}` }),
      ...(given.clientTags && { 'X-Trino-Client-Tags': given.clientTags }),
      'X-Trino-Source': given.source ?? 'countersign',
      'X-Trino-Catalog': catalog,
      ...(schema && { 'X-Trino-Schema': schema }),
      'X-Trino-Time-Zone': 'UTC',
      // Without it, times are rounded to milliseconds.
      'X-Trino-Client-Capabilities': 'PARAMETRIC_DATETIME',
    },
  };
}
