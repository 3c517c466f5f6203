// Throwaway database servers on loopback, for tests and benchmarks.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, mkdtempSync, readdirSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir, userInfo } from 'node:os';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import mysql from 'mysql2/promise';

export interface LocalServer {
  readonly url: string;
  stop(): Promise<void>;
}

const isRoot = process.getuid?.() === 0;
const DEBIAN_POSTGRES = '/usr/lib/postgresql';

export function findProgram(name: string) {
  const versions = existsSync(DEBIAN_POSTGRES) ? readdirSync(DEBIAN_POSTGRES) : [];
  const folders = [
    ...(process.env.PATH ?? '').split(delimiter),
    ...versions.map((version) => join(DEBIAN_POSTGRES, version, 'bin')),
    '/usr/sbin',
  ];
  return folders.map((folder) => join(folder, name)).find((path) => existsSync(path));
}

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

export async function startPostgres(): Promise<LocalServer & { restart(): Promise<void> }> {
  const folder = mkdtempSync(join(tmpdir(), 'countersign-postgres-'));
  chmodSync(folder, 0o777);
  const data = join(folder, 'data');
  const port = await freePort();
  const run = (program: string, ...args: string[]) => {
    // PostgreSQL refuses to run as root.
    const asOwner = isRoot ? ['runuser', '-u', 'postgres', '--'] : [];
    const [command = '', ...rest] = [...asOwner, findProgram(program) ?? program, '-D', data, ...args];
    execFileSync(command, rest, { cwd: folder, stdio: 'pipe' });
  };
  const settings = `-p ${port} -k ${folder} -c listen_addresses=127.0.0.1 -c max_connections=400`;
  const control = (action: string) =>
    run('pg_ctl', '-l', join(folder, 'log'), '-m', 'fast', '-o', settings, '-w', action);
  run('initdb', '-A', 'trust', '-U', 'postgres', '-E', 'UTF8', '--no-locale', '--no-sync');
  control('start');
  return {
    url: `postgres://postgres@127.0.0.1:${port}/postgres`,
    restart: async () => control('restart'),
    stop: async () => {
      control('stop');
      await rm(folder, { recursive: true });
    },
  };
}

export async function startMariadb(): Promise<LocalServer> {
  const folder = mkdtempSync(join(tmpdir(), 'countersign-mariadb-'));
  const port = await freePort();
  const common = ['--no-defaults', `--user=${userInfo().username}`, `--datadir=${join(folder, 'data')}`];
  execFileSync('mariadb-install-db', [...common, '--auth-root-authentication-method=normal'], {
    stdio: 'pipe',
  });
  const server = spawn(
    findProgram('mariadbd') ?? 'mariadbd',
    [...common, '--bind-address=127.0.0.1', `--port=${port}`, `--socket=${join(folder, 'socket')}`],
    { stdio: 'ignore' },
  );
  const exited = once(server, 'exit');
  const url = `mysql://root@127.0.0.1:${port}/mysql`;
  while (!(await answers(url))) {
    if (server.exitCode !== null) throw new Error(`mariadbd exited with status ${server.exitCode}`);
    await sleep(100);
  }
  return {
    url,
    stop: async () => {
      server.kill();
      await exited;
      await rm(folder, { recursive: true });
    },
  };
}

const answers = (mysqlUrl: string) =>
  mysql.createConnection(mysqlUrl).then(
    (connection) => connection.end().then(() => true),
    () => false,
  );
