// What a MySQL URL asks of TLS, in any client's spelling.
import mysql from 'mysql2';
import type { MysqlParameters } from './mysql-parameters.js';
import { isTrue, notHonoured } from './parameters.js';
import { UrlError } from './server-url.js';
import { type Pem, pemFile, type TlsSettings } from './tls.js';

/** From the weakest up. */
const MODES = ['DISABLED', 'PREFERRED', 'REQUIRED', 'VERIFY_CA', 'VERIFY_IDENTITY'] as const;

export type SslMode = (typeof MODES)[number];

const SPELLINGS: Record<string, SslMode> = {
  disable: 'DISABLED',
  disabled: 'DISABLED',
  false: 'DISABLED',
  prefer: 'PREFERRED',
  preferred: 'PREFERRED',
  require: 'REQUIRED',
  required: 'REQUIRED',
  trust: 'REQUIRED',
  skip_verify: 'REQUIRED',
  accept_invalid_certs: 'REQUIRED',
  verify_ca: 'VERIFY_CA',
  verify_identity: 'VERIFY_IDENTITY',
  verify_full: 'VERIFY_IDENTITY',
  strict: 'VERIFY_IDENTITY',
  true: 'VERIFY_IDENTITY',
};

/** Where parameters ask for different modes, the strictest holds. */
export function mysqlTls(given: MysqlParameters): { readonly mode: SslMode; readonly tls: TlsSettings } {
  const inline = sslObject(given.ssl);
  const key = pemFile(given['ssl-key']) ?? inline.key;
  // Prisma's sslcert is the root. Beside a key, as Rails writes it, it is the client's.
  const [prismaRoot, railsCertificate] = key ? [undefined, given.sslcert] : [given.sslcert, undefined];
  const root = pemFile(given['ssl-ca'] || prismaRoot) ?? inline.ca;
  const certificate = pemFile(given['ssl-cert'] || railsCertificate) ?? inline.cert;
  if (!certificate !== !key) throw new UrlError('has only one of ssl-cert and ssl-key. Give both.');

  const encrypted = root && !given['ssl-mode'] ? 'VERIFY_CA' : 'REQUIRED';
  const asked = [
    ...[given['ssl-mode'], given.sslaccept, given.tls].map(
      (word = '') => SPELLINGS[word.toLowerCase().replaceAll('-', '_')],
    ),
    inline.mode,
    given.useSSL && (isTrue(given.useSSL) ? encrypted : 'DISABLED'),
    isTrue(given.requireSSL) && encrypted,
    isTrue(given.verifyServerCertificate) && (root ? 'VERIFY_CA' : 'VERIFY_IDENTITY'),
    isTrue(given['ssl-verify-server-cert']) && 'VERIFY_IDENTITY',
  ];
  const implied = prismaRoot ? 'VERIFY_IDENTITY' : root ? 'VERIFY_CA' : 'PREFERRED';
  const mode = MODES.findLast((each) => asked.includes(each)) ?? implied;
  if (mode !== 'DISABLED' && asked.includes('DISABLED'))
    throw new UrlError('both turns TLS off and asks for it. Keep ssl-mode alone.');
  if (mode === 'VERIFY_CA' && !root)
    throw new UrlError('has ssl-mode VERIFY_CA and no root certificate. Add ssl-ca=FILE.');

  const versions = given['tls-version']?.split(',').sort();
  return {
    mode,
    tls: {
      roots: mode.startsWith('VERIFY') ? (root ?? 'system') : null,
      checksHost: mode === 'VERIFY_IDENTITY',
      certificate,
      key,
      passphrase: inline.passphrase,
      revoked: pemFile(given['ssl-crl']),
      minVersion: versions?.[0] ?? inline.minVersion,
      maxVersion: versions?.at(-1),
    },
  };
}

interface SslObject extends Partial<Record<'ca' | 'cert' | 'key', Pem | undefined>> {
  readonly mode?: SslMode;
  readonly passphrase?: string | undefined;
  readonly minVersion?: string | undefined;
}

/** mysql2's `ssl`: a boolean, the name of its one profile, or TLS options as JSON. */
function sslObject(text: string | undefined): SslObject {
  if (text === undefined) return {};
  if (/^(?:true|false|1|0)$/i.test(text)) return { mode: isTrue(text) ? 'VERIFY_IDENTITY' : 'DISABLED' };
  const { ca, cert, key, passphrase, minVersion, rejectUnauthorized, verifyIdentity, ...others } =
    optionsOf(text);
  const [other] = Object.keys(others);
  if (other !== undefined) throw notHonoured(`the key "${other}" in its parameter "ssl"`);
  const pem = (value: unknown): Pem | undefined => (value ? { text: [value].flat().join('\n') } : undefined);
  return {
    mode:
      rejectUnauthorized === false ? 'REQUIRED' : verifyIdentity === false ? 'VERIFY_CA' : 'VERIFY_IDENTITY',
    ca: pem(ca),
    cert: pem(cert),
    key: pem(key),
    passphrase: passphrase?.toString(),
    minVersion: minVersion?.toString(),
  };
}

function optionsOf(text: string): Record<string, unknown> {
  const { ConnectionConfig } = mysql as unknown as {
    ConnectionConfig: { getSSLProfile(name: string): { ca: string[] } };
  };
  if (text === 'Amazon RDS') return { ca: ConnectionConfig.getSSLProfile(text).ca };
  try {
    if (text.startsWith('{')) return JSON.parse(text);
  } catch {}
  throw new UrlError('has a value of "ssl" that is not honoured. It takes true, false or a JSON object.');
}
