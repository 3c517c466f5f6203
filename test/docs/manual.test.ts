import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Command } from 'commander';
import { describe, expect, it } from 'vitest';
import { createProgram } from '../../src/cli/program.js';
import { loadContract } from '../../src/contract/load.js';
import { loadSemanticSource } from '../../src/semantic/load.js';
import { loadExamples } from '../../src/verify.js';
import { projectRoot } from '../support/needs.js';
import { scratchFolder } from '../support/scratch.js';

const markdownIn = (folder: string) =>
  readdirSync(folder)
    .filter((name) => name.endsWith('.md'))
    .map((name) => join(folder, name));

const folders = ['.', 'docs', 'docs/guides'].map((folder) => join(projectRoot, folder));

const pages = folders.flatMap(markdownIn).map((path) => ({
  path,
  name: basename(path, '.md'),
  text: readFileSync(path, 'utf8'),
}));

const blocksIn = (language: string) =>
  pages.flatMap(({ name, text }) =>
    [...text.matchAll(new RegExp(`^\`\`\`${language}\\n([\\s\\S]*?)^\`\`\``, 'gm'))].map(
      ([, code = ''], index) => ({
        name: `${name}-${index + 1}`,
        code,
      }),
    ),
  );

it('compiles every TypeScript example against the built package', () => {
  // Inside the package, where its own name resolves.
  const folder = join(projectRoot, '.cache', 'manual');
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  const blocks = blocksIn('ts');
  expect(blocks.length).toBeGreaterThan(5);
  for (const { name, code } of blocks) writeFileSync(join(folder, `${name}.ts`), code);
  const compilerOptions = {
    strict: true,
    module: 'nodenext',
    noEmit: true,
    skipLibCheck: true,
    types: ['node'],
  };
  writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify({ compilerOptions }));
  const compile = () =>
    execFileSync(join(projectRoot, 'node_modules', '.bin', 'tsc'), ['-p', folder], { encoding: 'utf8' });
  try {
    compile();
  } catch (error) {
    expect.fail(Reflect.get(Object(error), 'stdout'));
  }
});

const isWorkflow = ({ code }: { code: string }) => /^jobs:/m.test(code);

it.each(blocksIn('yaml').filter((block) => !isWorkflow(block)))(
  'loads the YAML example $name',
  async ({ code }) => {
    const path = join(scratchFolder(), 'example.yml');
    writeFileSync(path, code);
    if (/^- /m.test(code)) expect(await loadExamples(path)).not.toHaveLength(0);
    else if (/^semantic:/m.test(code)) expect((await loadContract(path)).name).not.toBe('');
    else expect((await loadSemanticSource({ type: 'yaml', path, expected_extras: [] })).warnings).toEqual([]);
  },
);

it('shows only commands and flags that exist', () => {
  const lines = [...blocksIn('sh'), ...blocksIn('yaml').filter(isWorkflow)].flatMap(
    ({ code }) => code.replaceAll('\\\n', ' ').match(/(?<=^|npx |run: |\$\()countersign [^#|>)\n]*/gm) ?? [],
  );
  expect(lines.length).toBeGreaterThan(20);
  for (const line of lines) {
    let command: Command = createProgram();
    const words = line
      .replace(/"[^"]*"|'[^']*'/g, 'TEXT')
      .trim()
      .split(/\s+/)
      .slice(1);
    while (command.commands.length > 0) {
      const word = words.shift();
      command =
        command.commands.find((each) => each.name() === word) ?? expect.fail(`No such command: ${line}`);
    }
    const flags = command.options.map(({ long }) => long);
    expect(
      words.filter((word) => word.startsWith('--') && !flags.includes(word)),
      line,
    ).toEqual([]);
  }
});

const anchorsOf = (path: string) =>
  (readFileSync(path, 'utf8').match(/^#+ .*/gm) ?? []).map((heading) =>
    heading
      .replace(/^#+ /, '')
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

describe.each(pages)('$name', ({ path, text }) => {
  it('links only to files and headings that exist', () => {
    const broken = [...text.matchAll(/\]\((?!https?:)([^)#\s]*)(?:#([^)]+))?\)/g)].filter(
      ([, file, anchor]) => {
        const target = file ? join(dirname(path), file) : path;
        return !existsSync(target) || (anchor !== undefined && !anchorsOf(target).includes(anchor));
      },
    );
    expect(broken.map(([link]) => link)).toEqual([]);
  });
});
