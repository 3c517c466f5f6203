import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { expect, it, onTestFinished } from 'vitest';
import { openDatabase } from '../../src/engines/open-database.js';
import { describeWith, projectRoot } from '../support/needs.js';
import { scratchFolder } from '../support/scratch.js';
import { createdWith } from './subjects.js';

/** Another process that opens a database, runs `then`, and stays up. */
async function otherGateway(options: object, then = '', temporaryFolder = scratchFolder()) {
  const program = `const { openDatabase } = await import('./dist/engines/open-database.js');
    const { engine } = await openDatabase(${JSON.stringify(options)}); ${then};
    setInterval(() => console.log('up'), 20);`;
  const child = spawn(process.execPath, ['--input-type=module', '-e', program], {
    cwd: projectRoot,
    env: { ...process.env, TMPDIR: temporaryFolder },
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  await once(child.stdout, 'data');
  return child;
}

it('points a second process on a writable DuckDB file to serve', async () => {
  const url = await createdWith('duckdb', 'CREATE TABLE t (n INTEGER)');
  await otherGateway({ url, writable: true });
  await expect(openDatabase({ url, writable: true })).rejects.toThrow('countersign serve');
  await expect(openDatabase({ url })).rejects.toThrow('countersign serve');
});

/** The parent of a living process. */
function parentOf(pid: string) {
  try {
    const [state, parent] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1]?.split(' ') ?? [];
    return state === 'Z' ? undefined : Number(parent);
  } catch {
    return undefined;
  }
}

describeWith(
  [{ present: process.platform === 'linux', remedy: 'use Linux' }],
  'a gateway killed in mid-query',
  () => {
    it('leaves no SQLite process and no file behind', async () => {
      const folder = scratchFolder();
      const endless = 'WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n FROM r) SELECT count(*) FROM r';
      const read = `engine.read('${endless}', { maxRows: 1, maxBytes: 99, timeoutMs: 60000 })`;
      const gateway = await otherGateway({ url: 'sqlite::memory:', writable: true }, read, folder);
      const children = readdirSync('/proc').filter((pid) => parentOf(pid) === gateway.pid);
      expect([children.length, readdirSync(folder).length]).toEqual([2, 1]);
      gateway.kill('SIGKILL');
      await expect
        .poll(() => children.filter((pid) => parentOf(pid) !== undefined), { timeout: 30_000 })
        .toEqual([]);
      expect(readdirSync(folder)).toEqual([]);
    });
  },
);
