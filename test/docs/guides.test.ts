import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { findProgram, startPostgres } from '../support/local-servers.js';
import { describeWith, type Need, projectRoot } from '../support/needs.js';
import { followGuide, shows } from './guide.js';

const program = (name: string): Need => ({
  present: findProgram(name) !== undefined,
  remedy: `install ${name}`,
});

const ON_POSTGRES = 'team.md';

async function expectToWork(name: string, variables?: Record<string, string>) {
  const steps = await followGuide(name, variables);
  expect(steps.filter(({ shown }) => shown).length).toBeGreaterThan(1);
  for (const { script, shown, output, status } of steps) {
    const story = `${script}\nprinted:\n${output}`;
    if (shown) expect.soft(shows(output, shown), `${story}\nThe guide shows:\n${shown}`).toBe(true);
    else expect.soft(status, story).toBe(0);
    // A command that could not run, in the middle of a block.
    expect.soft(output, story).not.toMatch(/^(countersign: (?!warning)|psql:|bash:|The call to)/im);
  }
}

it('tells a shown excerpt from other output', () => {
  expect(shows('id  7f3a\ntotal  65 (1 row)', 'id …\ntotal 65 (1 row)')).toBe(true);
  expect(shows('id  7f3a\ntotal  40 (1 row)', 'id …\ntotal 65 (1 row)')).toBe(false);
});

describeWith([program('bash'), program('curl')], 'the guides', () => {
  const guides = readdirSync(join(projectRoot, 'docs', 'guides')).filter((name) => name !== ON_POSTGRES);
  it.each(guides)('%s does what it shows', (name) => expectToWork(name));
});

describeWith(['bash', 'curl', 'psql', 'initdb'].map(program), 'the guide to deploying', () => {
  it('does what it shows', async () => {
    // Its roles belong to a whole server, so it has one of its own.
    const server = await startPostgres();
    onTestFinished(() => server.stop());
    const { hostname, port, username } = new URL(server.url);
    await expectToWork(ON_POSTGRES, { PGHOST: hostname, PGPORT: port, PGUSER: username });
  });
});
