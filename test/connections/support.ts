import { execFile, execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { afterEach, beforeEach, onTestFinished, vi } from 'vitest';
import { SetupError } from '../../src/common/setup-error.js';
import { findProgram } from '../support/local-servers.js';
import type { Need } from '../support/needs.js';
import { scratchFolder } from '../support/scratch.js';

export type Outcome = 'refused' | 'plain' | 'encrypted' | 'verified';

/** A server with no TLS, one with a self-signed certificate, and one whose trusted certificate is another host's. */
export const SERVERS = ['no TLS', 'self-signed', 'other-host'] as const;

/** The outcomes on each of `SERVERS`. */
export const ON = {
  never: ['refused', 'refused', 'refused'],
  plain: ['plain', 'plain', 'plain'],
  preferred: ['plain', 'encrypted', 'encrypted'],
  required: ['refused', 'encrypted', 'encrypted'],
  issuer: ['refused', 'verified', 'verified'],
  host: ['refused', 'verified', 'refused'],
} as const satisfies Record<string, readonly Outcome[]>;

export const program = (name: string): Need => ({ present: !!findProgram(name), remedy: `install ${name}` });

export const PASSWORD = 'p@ss:w/rd+%?#é';

/** Makes `NAME.crt` and `NAME.key`. `roots.crt` trusts both servers, and `stranger.crt` neither. */
export function makeCertificates() {
  const folder = scratchFolder();
  chmodSync(folder, 0o755);
  const make = (name: string, subject: string, more = '') =>
    execFileSync(
      'openssl',
      `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -keyout ${name}.key -out ${name}.crt -subj /CN=${subject} ${more}`
        .trim()
        .split(' '),
      { cwd: folder, stdio: 'pipe' },
    );
  const issued = '-CA authority.crt -CAkey authority.key';
  make('authority', 'authority');
  make('stranger', 'stranger');
  make('self-signed', 'own', '-addext subjectAltName=IP:127.0.0.1');
  // Node takes a connection to an address for one to localhost, unless it is told otherwise.
  make('other-host', 'localhost', `${issued} -addext subjectAltName=DNS:localhost`);
  make('client', 'certified', issued);
  const text = (name: string) => readFileSync(join(folder, `${name}.crt`), 'utf8');
  writeFileSync(join(folder, 'roots.crt'), text('authority') + text('self-signed'));
  copyFileSync(join(folder, 'client.key'), join(folder, 'open.key'));
  chmodSync(join(folder, 'open.key'), 0o644);
  return folder;
}

/** Keeps this machine's own variables and files from the clients. */
export function withOwnEnvironment() {
  beforeEach(() => {
    for (const name of Object.keys(process.env))
      if (/^(PG|MYSQL_|SSL_CERT_)/.test(name)) vi.stubEnv(name, undefined);
    vi.stubEnv('HOME', scratchFolder());
  });
  afterEach(() => void vi.unstubAllEnvs());
}

/** A connection is verified if it is no longer made with TLS once its roots are a stranger's. */
export async function outcomeOf(
  certificates: string,
  isEncrypted: (roots: string) => Promise<boolean | null>,
): Promise<Outcome> {
  const attempt = (name: string) => {
    vi.stubEnv('SSL_CERT_FILE', join(certificates, name));
    return isEncrypted(join(certificates, name));
  };
  const first = await attempt('roots.crt');
  if (!first) return first === null ? 'refused' : 'plain';
  return (await attempt('stranger.crt')) ? 'encrypted' : 'verified';
}

export function nullIfRefused(error: unknown) {
  if (!(error instanceof SetupError) || /p(@|%40)ss/.test(error.message)) throw error;
  return null;
}

/** What a client prints, or null if it fails. */
export const printedBy = (client: string, args: string[]) =>
  new Promise<string | null>((resolve) =>
    execFile(client, args, (error, output) => resolve(error ? null : output.trim())),
  );

/** Stands before a test server. It keeps what each client sent, and can be slow to pass a client on. */
export async function relayTo(serverUrl: string, ready: () => Promise<unknown> = async () => {}) {
  const sent: Buffer[][] = [];
  const sockets: Socket[] = [];
  const listener = createServer(async (client) => {
    sockets.push(client.on('error', () => {}));
    await ready();
    const server = connect(Number(new URL(serverUrl).port), '127.0.0.1').on('error', () => {});
    const chunks: Buffer[] = [];
    sent.push(chunks);
    sockets.push(server);
    client.on('data', (chunk) => chunks.push(chunk));
    client.pipe(server).pipe(client);
  }).listen(0, '127.0.0.1');
  await once(listener, 'listening');
  onTestFinished(() => {
    listener.close();
    for (const socket of sockets) socket.destroy();
  });
  return { host: `127.0.0.1:${(listener.address() as AddressInfo).port}`, sent };
}
