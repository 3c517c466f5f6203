// A throwaway Trino on loopback, for tests and benchmarks.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { freePort } from './local-servers.js';

type Properties = Record<string, string | number | boolean>;

/** Where conda-forge's `trino-server` is installed. */
const PREFIX = process.env.COUNTERSIGN_TEST_TRINO_HOME ?? '';
const HOME = join(PREFIX, 'opt/trino-server');

export const hasTrino = PREFIX !== '' && existsSync(HOME);

const CATALOGS: Record<string, Properties> = {
  memory: { 'connector.name': 'memory' },
  tpch: {
    'connector.name': 'tpch',
    'tpch.column-naming': 'STANDARD',
    'tpch.double-type-mapping': 'DECIMAL',
    'tpch.splits-per-node': 1,
  },
  tpcds: { 'connector.name': 'tpcds', 'tpcds.splits-per-node': 1 },
};

export interface TrinoOptions {
  /** By name, in place of `memory`, `tpch` and `tpcds`. */
  readonly catalogs?: Record<string, Properties>;
  readonly config?: Properties;
  /** More files of `etc/`, by name. */
  readonly files?: Record<string, Properties>;
  /** The coordinator runs no task, and another process does. */
  readonly withWorker?: boolean;
}

export function postgresCatalog(url: string): Properties {
  const { host, pathname, username, password } = new URL(url);
  return {
    'connector.name': 'postgresql',
    'connection-url': `jdbc:postgresql://${host}${pathname}`,
    'connection-user': username,
    ...(password && { 'connection-password': password }),
  };
}

/** Runs a statement behind the product's back. Long numbers are rounded. */
export async function onTrino(url: string, sql: string) {
  const { host, pathname } = new URL(url);
  const [, catalog = '', schema = ''] = pathname.split('/');
  const headers = {
    'X-Trino-User': 'admin',
    'X-Trino-Time-Zone': 'UTC',
    'X-Trino-Catalog': catalog,
    'X-Trino-Schema': schema,
  };
  const rows: unknown[][] = [];
  let answer = await fetch(`http://${host}/v1/statement`, { method: 'POST', body: sql, headers });
  for (;;) {
    const page = JSON.parse(await answer.text());
    if (page.error) throw new Error(`${page.error.message}\n${sql}`);
    rows.push(...(page.data ?? []));
    if (!page.nextUri) return rows;
    answer = await fetch(page.nextUri, { headers });
  }
}

function layOut(files: Record<string, Properties>) {
  const folder = mkdtempSync(join(tmpdir(), 'countersign-trino-'));
  const plugins = new Set(['password-authenticators']);
  for (const [name, properties] of Object.entries(files)) {
    const path = join(folder, 'etc', `${name}.properties`);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(
      path,
      Object.entries(properties)
        .map(([key, value]) => `${key}=${value}\n`)
        .join(''),
    );
    if (properties['connector.name']) plugins.add(String(properties['connector.name']));
  }
  mkdirSync(join(folder, 'plugin'));
  for (const plugin of plugins) symlinkSync(join(HOME, 'plugin', plugin), join(folder, 'plugin', plugin));
  return folder;
}

function launch(folder: string) {
  const log = join(folder, 'log');
  const flags = [
    '-Xmx2g',
    '-XX:TieredStopAtLevel=1',
    '-XX:+UseSerialGC',
    '-Djdk.attach.allowAttachSelf=true',
  ];
  const program = ['-cp', `${HOME}/lib/*`, '-Dconfig=etc/config.properties', 'io.trino.server.TrinoServer'];
  const output = openSync(log, 'a');
  const server = spawn(join(PREFIX, 'bin/java'), [...flags, ...program], {
    cwd: folder,
    stdio: ['ignore', output, output],
  });
  const exited = once(server, 'exit');
  return {
    checkRunning() {
      if (server.exitCode !== null)
        throw new Error(`Trino exited: ${readFileSync(log, 'utf8').slice(-3000)}`);
    },
    async kill() {
      server.kill('SIGKILL');
      await exited;
    },
  };
}

export type LocalTrino = Awaited<ReturnType<typeof startTrino>>;

export async function startTrino({ catalogs = CATALOGS, config, files, withWorker }: TrinoOptions = {}) {
  const port = await freePort();
  const url = `trino://agent@127.0.0.1:${port}`;
  const node = (own: Properties) =>
    layOut({
      ...files,
      ...Object.fromEntries(Object.entries(catalogs).map(([name, each]) => [`catalog/${name}`, each])),
      config: {
        'node.environment': 'test',
        'node.bind-ip': '127.0.0.1',
        'node.internal-address': '127.0.0.1',
        'discovery.uri': `http://127.0.0.1:${port}`,
        'http-server.log.enabled': false,
        'internal-communication.shared-secret': 'a secret between test nodes',
        'task.concurrency': 1,
        ...own,
      },
    });
  const folders = [
    node({ 'http-server.http.port': port, 'node-scheduler.include-coordinator': !withWorker, ...config }),
    ...(withWorker ? [node({ 'http-server.http.port': await freePort(), coordinator: false })] : []),
  ];
  let nodes: ReturnType<typeof launch>[] = [];
  const isReady = async () => {
    const info = JSON.parse(await (await fetch(`http://127.0.0.1:${port}/v1/info`)).text());
    if (info.starting) return false;
    const [[active] = []] = await onTrino(
      url,
      "SELECT count(*) FROM system.runtime.nodes WHERE state = 'active'",
    );
    return active === folders.length;
  };
  const start = async () => {
    nodes = folders.map(launch);
    while (!(await isReady().catch(() => false))) {
      for (const each of nodes) each.checkRunning();
      await sleep(250);
    }
  };
  const kill = async () => void (await Promise.all(nodes.map((each) => each.kill())));
  await start();
  return {
    /** It names no catalog. */
    url,
    start,
    kill,
    async stop() {
      await kill();
      for (const folder of folders) await rm(folder, { recursive: true });
    },
  };
}
