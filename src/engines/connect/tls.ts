import { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { isIP, type Socket } from 'node:net';
import { delimiter, join } from 'node:path';
import tls from 'node:tls';
import { messageOf } from '../../common/setup-error.js';

/** A file is read for each connection, so that a renewed certificate needs no restart. */
export type Pem = { readonly file: string } | { readonly text: string };

export interface TlsSettings {
  /** What must have signed the server's certificate. Null checks nothing. */
  readonly roots: Pem | 'system' | null;
  /** The certificate must also be for the host. */
  readonly checksHost: boolean;
  readonly certificate?: Pem | undefined;
  readonly key?: Pem | undefined;
  readonly passphrase?: string | undefined;
  readonly revoked?: Pem | undefined;
  readonly minVersion?: string | undefined;
  readonly maxVersion?: string | undefined;
  readonly hidesHost?: boolean;
  readonly protocol?: string;
}

/** Starts TLS on a socket that is connected to `host`. */
export type Encrypt = (socket: Socket, host: string) => Promise<tls.TLSSocket>;

export class HandshakeError extends Error {}

export const pemFile = (file: string | undefined): Pem | undefined => (file ? { file } : undefined);

/** Reads the files, and throws if one is of no use. */
export function prepareTls(settings: TlsSettings): Encrypt {
  const secureContext = contextOf(settings);
  return async (socket, host) => {
    const secure = tls.connect({
      socket,
      host,
      secureContext,
      ...(!isIP(host) && !settings.hidesHost && { servername: host }),
      ...(settings.protocol && { ALPNProtocols: [settings.protocol] }),
      rejectUnauthorized: settings.roots !== null,
      checkServerIdentity: (_, { raw }) =>
        !settings.checksHost || isFor(host, new X509Certificate(raw))
          ? undefined
          : new Error(`the server's certificate is not for ${host}`),
    });
    // Until a driver listens, an error would end the process.
    secure.on('error', () => {});
    await once(secure, 'secureConnect').catch((cause: NodeJS.ErrnoException) => {
      const remedy = /SELF_SIGNED|UNABLE_TO/.test(cause.code ?? '')
        ? ". Name the server's root certificate in the URL"
        : '';
      throw new HandshakeError(`TLS failed: ${messageOf(cause).trim()}${remedy}`, { cause });
    });
    return secure;
  };
}

/** OpenSSL's rules, as the databases' own clients use. Node's refuse an address in the common name. */
function isFor(host: string, certificate: X509Certificate): boolean {
  if (!isIP(host)) return certificate.checkHost(host, { partialWildcards: false }) !== undefined;
  const subject = certificate.subjectAltName?.includes('IP Address:') ? 'never' : 'default';
  return (
    (certificate.checkIP(host) ?? certificate.checkHost(host, { wildcards: false, subject })) !== undefined
  );
}

// Parsing a system's roots takes far longer than a handshake.
const lastContexts = new WeakMap<
  TlsSettings,
  { readonly source: string; readonly context: tls.SecureContext }
>();

function contextOf(settings: TlsSettings): tls.SecureContext {
  const { roots, certificate, key, passphrase, revoked, minVersion, maxVersion } = settings;
  const options = {
    ca: roots === 'system' ? systemRoots() : roots ? [textOf(roots)] : [],
    cert: certificate && textOf(certificate),
    key: key && textOf(key),
    crl: revoked && textOf(revoked).split(/(?<=-----END X509 CRL-----)\s*(?=-)/),
    passphrase,
    minVersion,
    maxVersion,
  } as tls.SecureContextOptions;
  const source = JSON.stringify(options);
  const last = lastContexts.get(settings);
  if (last?.source === source) return last.context;
  try {
    const context = tls.createSecureContext(options);
    lastContexts.set(settings, { source, context });
    return context;
  } catch (error) {
    throw new Error(`A certificate or key of the URL cannot be used: ${messageOf(error)}`);
  }
}

export function textOf(pem: Pem): string {
  try {
    const text = 'text' in pem ? pem.text : readFileSync(pem.file, 'utf8');
    if (!text.includes('-----BEGIN '))
      throw new Error(`${'file' in pem ? pem.file : 'it'} is not in PEM form`);
    return text;
  } catch (error) {
    throw new Error(`A certificate or key of the URL cannot be read: ${messageOf(error)}`);
  }
}

const SYSTEM_BUNDLES = [
  '/etc/ssl/certs/ca-certificates.crt',
  '/etc/pki/tls/certs/ca-bundle.crt',
  '/etc/ssl/cert.pem',
];

/** Those that OpenSSL would use, and Node's own unless `SSL_CERT_FILE` takes their place. */
function systemRoots(): string[] {
  const { SSL_CERT_FILE, SSL_CERT_DIR = '', NODE_EXTRA_CA_CERTS } = process.env;
  const hashed = SSL_CERT_DIR.split(delimiter)
    .filter(existsSync)
    .flatMap((folder) =>
      readdirSync(folder).flatMap((name) => (/^[\da-f]{8}\.\d+$/.test(name) ? join(folder, name) : [])),
    );
  const files = [SSL_CERT_FILE || SYSTEM_BUNDLES.find(existsSync), NODE_EXTRA_CA_CERTS, ...hashed];
  return [
    ...(SSL_CERT_FILE ? [] : tls.rootCertificates),
    ...files.flatMap((file) => (file && existsSync(file) ? readFileSync(file, 'utf8') : [])),
  ];
}
