import { chmodSync, mkdtempSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { TestProject } from 'vitest/node';
import {
  findProgram,
  findRecentProgram,
  type LocalServer,
  startMariadb,
  startMysql,
  startPostgres,
} from './local-servers.js';
import { hasTrino, startTrino } from './local-trino.js';

declare module 'vitest' {
  interface ProvidedContext {
    postgresUrl: string | null;
    mysqlUrl: string | null;
    trinoUrl: string | null;
    scratchRoot: string;
  }
}

type Started = Pick<LocalServer, 'url' | 'stop'>;

export default async function setup(project: TestProject) {
  const started: Started[] = [];
  const serverUrl = async (
    variable: string,
    program: string | boolean | undefined,
    start: () => Promise<Started>,
  ) => {
    if (process.env[variable]) return process.env[variable];
    if (!program) return null;
    const server = await start();
    started.push(server);
    return server.url;
  };
  const scratchRoot = mkdtempSync(join(tmpdir(), 'countersign-test-'));
  chmodSync(scratchRoot, 0o755);
  project.provide('scratchRoot', scratchRoot);
  project.provide(
    'postgresUrl',
    await serverUrl('COUNTERSIGN_TEST_POSTGRES', findProgram('initdb'), startPostgres),
  );
  project.provide(
    'mysqlUrl',
    project.vite.config.mode === 'mysql'
      ? await serverUrl('COUNTERSIGN_TEST_MYSQL', findRecentProgram('mysqld'), startMysql)
      : await serverUrl('COUNTERSIGN_TEST_MYSQL', findProgram('mariadbd'), startMariadb),
  );
  const wantsTrino = project.vite.config.mode === 'trino' && hasTrino;
  project.provide('trinoUrl', await serverUrl('COUNTERSIGN_TEST_TRINO', wantsTrino, startTrino));
  return async () => {
    await Promise.all(started.map((server) => server.stop()));
    await rm(scratchRoot, { recursive: true, force: true });
  };
}
