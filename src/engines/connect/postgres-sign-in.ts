import { readFileSync, statSync } from 'node:fs';
import type pg from 'pg';
import type { PostgresAddress, PostgresServer } from './postgres-address.js';

/** The URL's password, or else the first that the password file has for this server. */
export function passwordFor(
  { password, passwordFile, startup }: PostgresAddress,
  server: PostgresServer,
): string {
  if (password !== undefined) return password;
  const missing = 'The server asks for a password, and none is given';
  const stats = statSync(passwordFile, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw new Error(missing);
  if (process.platform !== 'win32' && stats.mode & 0o077)
    throw new Error(`${missing}: other users can read ${passwordFile}, so it is not used`);
  const hosts = 'path' in server.place ? [server.host, 'localhost'] : [server.host];
  const wanted = [hosts, [String(server.port)], [startup.database], [startup.user]];
  const plain = (field = ''): string => field.replace(/\\(.)/g, '$1');
  for (const line of readFileSync(passwordFile, 'utf8').split(/\r?\n/)) {
    const fields = [...`${line}:`.matchAll(/((?:\\.|[^:\\])*):/g)].map(([, field]) => field);
    const matches = wanted.every(
      (names, index) => fields[index] === '*' || names.includes(plain(fields[index])),
    );
    if (matches && fields[4]) return plain(fields[4]);
  }
  throw new Error(missing);
}

/** Signs in, holding the server to `channel_binding` and `require_auth` before a password is sent. */
export async function signIn(
  client: pg.Client,
  address: PostgresAddress,
  isEncrypted: boolean,
): Promise<void> {
  const { connection } = client;
  const { channelBinding, requireAuth } = address;
  let objection: Error | undefined;
  const judge = (method: string, isBound: boolean): void => {
    if (channelBinding === 'require' && !isBound)
      objection ??= new Error(
        'The URL has channel_binding=require, but the server does not offer SCRAM over TLS',
      );
    const isListed = requireAuth?.replaceAll('!', '').split(',').includes(method);
    if (isListed === requireAuth?.startsWith('!') && requireAuth)
      objection ??= new Error(`The server's authentication is "${method}", which require_auth rules out`);
    if (objection) connection.stream.destroy();
  };

  let stage = 'unasked' as 'unasked' | 'asked' | 'unproven';
  const asked = (method: string, isBound = false): void => {
    stage = method === 'scram-sha-256' ? 'unproven' : 'asked';
    judge(method, isBound);
  };
  // These come before the driver's own listeners, which find the socket closed.
  connection
    .on('authenticationCleartextPassword', () => asked('password'))
    .on('authenticationMD5Password', () => asked('md5'))
    .on('authenticationSASL', ({ mechanisms }: { mechanisms: string[] }) =>
      asked('scram-sha-256', isEncrypted && mechanisms.includes('SCRAM-SHA-256-PLUS')),
    )
    .on('authenticationSASLFinal', () => {
      stage = 'asked';
    });

  await client.connect().catch((error: unknown) => {
    throw objection ?? error;
  });
  if (stage === 'unasked') judge('none', false);
  if (stage === 'unproven')
    throw new Error('The server ended SCRAM without proving that it knows the password');
  if (objection) throw objection;
}
