import { execFileSync } from 'node:child_process';
import { expect, it } from 'vitest';

const PROGRAM = `
  const { openDatabase } = await import('${new URL('../../dist/engines/open-database.js', import.meta.url)}');
  const database = await openDatabase({ url: 'sqlite::memory:', writable: process.argv[1] === 'writes' });
  setTimeout(() => database.close().then(() => console.log('waited')), 1000).unref();`;

const printed = (job: string) =>
  execFileSync(process.execPath, ['--input-type=module', '-e', PROGRAM, job], { encoding: 'utf8' }).trim();

it('keeps a program on SQLite running for approvals to come, and lets one that only reads end', () => {
  expect([printed('writes'), printed('reads')]).toEqual(['waited', '']);
});
