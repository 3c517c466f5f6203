import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { onPostgres } from './databases.js';
import { findProgram, freePort } from './local-servers.js';
import type { Need } from './needs.js';
import { scratchFolder } from './scratch.js';

const program = findProgram('pgbouncer');

export const pgbouncer: Need = { present: program !== undefined, remedy: 'install PgBouncer' };

/** PgBouncer in transaction mode, on loopback, before the database and role of this URL. Gives the URL through it. */
export async function poolerTo(serverUrl: string, sessions = 2) {
  const url = new URL(serverUrl);
  const port = await freePort();
  const folder = scratchFolder();
  const file = join(folder, 'pgbouncer.ini');
  const password = url.password && `password=${url.password}`;
  writeFileSync(
    file,
    `[databases]
${url.pathname.slice(1)} = host=${url.hostname} port=${url.port || 5432} user=${url.username} ${password}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = ${port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = ${sessions}
server_round_robin = 1
`,
  );
  chmodSync(folder, 0o755);
  // It refuses to run as root.
  const asUser = process.getuid?.() === 0 ? ['-u', 'nobody'] : [];
  const child = spawn(program ?? 'pgbouncer', [...asUser, file], { stdio: 'ignore' });
  const exited = once(child, 'exit');
  onTestFinished(async () => {
    child.kill('SIGKILL');
    await exited;
  });
  url.host = `127.0.0.1:${port}`;
  await vi.waitFor(() => onPostgres(url.href, 'SELECT 1'), 60_000);
  return url.href;
}
