import { execFile, spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';
import { projectRoot } from '../support/needs.js';
import { scratchFolder } from '../support/scratch.js';

const CLAUDE_SDK = '@anthropic-ai/claude-agent-sdk';
// It brings a native program of some 300 MB, which every install from git would have to fetch.
const canRun = (example: string) =>
  !example.startsWith('claude-agent-sdk') || existsSync(join(projectRoot, 'node_modules', CLAUDE_SDK));

it('compiles the examples strictly against the built package', () => {
  const files = ['examples', join('examples', 'shop')].flatMap((folder) =>
    readdirSync(join(projectRoot, folder))
      .filter((name) => name.endsWith('.ts') && canRun(name))
      .map((name) => join(folder, name)),
  );
  expect(files).toContain(join('examples', 'ai-sdk.ts'));
  const flags = '--ignoreConfig --noEmit --strict --skipLibCheck --module nodenext --types node'.split(' ');
  const compiler = join(projectRoot, 'node_modules', '.bin', 'tsc');
  const { stdout, status } = spawnSync(compiler, [...flags, ...files], {
    cwd: projectRoot,
    encoding: 'utf8',
  });
  expect([stdout, status]).toEqual(['', 0]);
});

async function run(name: string, ...args: string[]) {
  const { stdout } = await promisify(execFile)(
    process.execPath,
    ['--import', 'tsx', `examples/${name}.ts`, ...args],
    { cwd: projectRoot, env: { ...process.env, LANGSMITH_TRACING: 'false' } },
  );
  return stdout;
}

const PROPOSED = /blocked-column.*Paris.*Nothing has changed yet/s;
const REVIEWED =
  'Tokens left: 9600\nTo review: city from Paris to Oslo (Conversation)\nApproved, and executed.';

it.for(['langchain', 'openai-agents', 'claude-agent-sdk'])(
  'the %s example runs from a refused read to an executed write',
  async (name, { skip }) => {
    if (!canRun(name)) skip(`To run it: npm install --no-save ${CLAUDE_SDK}`);
    const printed = await run(name);
    expect(printed).toMatch(PROPOSED);
    expect(printed).toContain(REVIEWED);
  },
);

it('the ai-sdk example takes up its conversation, and its waiting write, in a new process', async () => {
  const folder = scratchFolder();
  const first = await run('ai-sdk', folder);
  expect(first).toContain('Stored messages: 0. Waiting writes: 0.');
  expect(first).toMatch(PROPOSED);
  const second = await run('ai-sdk', folder);
  expect(second).toContain(`Stored messages: 8. Waiting writes: 1.\n${REVIEWED}`);
  const entryId = /"entryId":"(.*?)"/.exec(first)?.[1];
  expect(second).toContain(
    `"entryId":"${entryId}","write":"move_customer","status":"approved","execution":"executed"`,
  );
});
