import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { programPath } from '../support/cli.js';
import { projectRoot } from '../support/needs.js';
import { scratchFolder } from '../support/scratch.js';
import { shopPath } from './setup.js';

const REPORTS = ['verify.md', 'verify.xml', 'eval.md', 'eval.xml'];

/** Runs the example's own script on a copy, with one file edited. */
function check(file = 'setup.sql', edit = (text: string) => text) {
  const folder = scratchFolder();
  cpSync(shopPath(), folder, { recursive: true, filter: (path) => path !== shopPath('reports') });
  symlinkSync(join(projectRoot, 'node_modules'), join(folder, 'node_modules'));
  symlinkSync(programPath, join(folder, 'countersign.js'));
  writeFileSync(join(folder, file), edit(readFileSync(join(folder, file), 'utf8')));
  const { status, stdout, stderr } = spawnSync('sh', [join(folder, 'check.sh')], {
    encoding: 'utf8',
    // Reviews fall due as time passes, which is no change in the example.
    env: { ...process.env, COUNTERSIGN: 'node countersign.js', COUNTERSIGN_STALE_AFTER_DAYS: '100000' },
  });
  const reports = REPORTS.filter((name) => existsSync(join(folder, 'reports', name))).map(
    (name) => `\n==> ${name} <==\n${readFileSync(join(folder, 'reports', name), 'utf8')}`,
  );
  const passes = Array.from(stdout.matchAll(/\(pass \d\): (\w+)/g), ([, verdict]) => verdict);
  return { status, passes, output: stderr + stdout + reports.join('') };
}

describe('the example project', () => {
  it('passes, with this output', async () => {
    const { status, output } = check();
    await expect(output).toMatchFileSnapshot('snapshots/verified-shop.txt');
    expect(status).toBe(0);
  });

  it('fails pass 1 when a column is dropped', () => {
    const { status, passes, output } = check(
      'setup.sql',
      (text) => `${text}ALTER TABLE shop.customers DROP country;`,
    );
    expect([status, passes[0]]).toEqual([1, 'failed']);
    expect(output).toContain('revenue-by-country: violation');
    expect(output).toContain('shop.customers.country: missing_column');
  });

  it('fails pass 2, and not pass 1, when the data changes', () => {
    const { status, passes, output } = check(
      'setup.sql',
      (text) => `${text}UPDATE shop.orders SET total = 50 WHERE id = 1;`,
    );
    expect([status, ...passes]).toEqual([1, 'passed', 'failed']);
    expect(output).toContain('expected 245, got 252.5');
  });

  it('fails pass 3, and neither before it, when a metric is renamed', () => {
    const { status, passes, output } = check('semantic.yml', (text) =>
      text.replace('name: revenue', 'name: takings'),
    );
    expect([status, ...passes]).toEqual([1, 'passed', 'passed', 'failed']);
    expect(output).toContain('revenue (attempt 1): mismatch, violated, declared');
  });
});
