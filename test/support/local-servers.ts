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
  /** What a URL names to reach it with no TCP. */
  readonly socket: string;
  /** Starts it again on the same data, with these settings besides its usual ones. */
  restart(settings?: Record<string, string>): Promise<void>;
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

/** MySQL's programs and a recent `psql`, which cannot be installed beside Debian's MariaDB and PostgreSQL. */
export function findRecentProgram(name: string) {
  const folder = process.env.COUNTERSIGN_TEST_PROGRAMS;
  return folder && existsSync(join(folder, name)) ? join(folder, name) : undefined;
}

const flags = (settings: Record<string, string>) =>
  Object.entries(settings).map(([name, value]) => `--${name}=${value}`);

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

export async function startPostgres(): Promise<LocalServer> {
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
  const control = (action: string, more: string[] = []) =>
    run('pg_ctl', '-l', join(folder, 'log'), '-m', 'fast', '-o', [settings, ...more].join(' '), '-w', action);
  run('initdb', '-A', 'trust', '-U', 'postgres', '-E', 'UTF8', '--no-locale', '--no-sync');
  control('start');
  return {
    url: `postgres://postgres@127.0.0.1:${port}/postgres`,
    socket: folder,
    restart: async (more = {}) => control('restart', flags(more)),
    stop: async () => {
      control('stop');
      await rm(folder, { recursive: true });
    },
  };
}

export const startMariadb = () =>
  startMysqlServer(findProgram('mariadbd') ?? 'mariadbd', [], (common) =>
    execFileSync('mariadb-install-db', [...common, '--auth-root-authentication-method=normal'], {
      stdio: 'pipe',
    }),
  );

export function startMysql() {
  const program = findRecentProgram('mysqld') ?? 'mysqld';
  return startMysqlServer(program, ['--mysqlx=OFF', '--skip-log-bin'], (common) =>
    execFileSync(program, [...common, '--initialize-insecure'], { stdio: 'pipe' }),
  );
}

async function startMysqlServer(
  program: string,
  own: string[],
  install: (common: string[]) => unknown,
): Promise<LocalServer> {
  const folder = mkdtempSync(join(tmpdir(), 'countersign-mysql-'));
  const port = await freePort();
  const socket = join(folder, 'socket');
  const url = `mysql://root@127.0.0.1:${port}/mysql`;
  // A server that starts deletes every temporary table in its folder for them, another server's included.
  const folders = [`--datadir=${join(folder, 'data')}`, `--tmpdir=${folder}`];
  const common = ['--no-defaults', `--user=${userInfo().username}`, ...folders];
  install(common);
  const start = async (more: string[]) => {
    const place = ['--bind-address=127.0.0.1', `--port=${port}`, `--socket=${socket}`];
    const server = spawn(program, [...common, ...place, ...own, ...more], { stdio: 'ignore' });
    const exited = once(server, 'exit');
    while (!(await answers(url))) {
      if (server.exitCode !== null) throw new Error(`${program} exited with status ${server.exitCode}`);
      await sleep(100);
    }
    return async () => {
      server.kill();
      await exited;
    };
  };
  let end = await start([]);
  return {
    url,
    socket,
    restart: async (more = {}) => {
      await end();
      end = await start(flags(more));
    },
    stop: async () => {
      await end();
      await rm(folder, { recursive: true });
    },
  };
}

const answers = (mysqlUrl: string) =>
  mysql.createConnection(mysqlUrl).then(
    (connection) => connection.end().then(() => true),
    () => false,
  );

export const findChromium = () =>
  process.env.COUNTERSIGN_TEST_CHROMIUM ??
  ['chromium', 'chromium-browser', 'google-chrome'].map(findProgram).find(Boolean);
