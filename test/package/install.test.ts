import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { beforeAll, expect, it } from 'vitest';
import { findProgram } from '../support/local-servers.js';
import { entryPoints, manifest } from '../support/manifest.js';
import { describeWith, projectRoot, sharedData, sharedPath } from '../support/needs.js';
import { scratchFolder } from '../support/scratch.js';

const INSTALL_MS = 20 * 60_000;
const NEED_A_FRAMEWORK = /\/(ai-sdk|langchain|openai-agents|claude-agent-sdk)$/;

// With only these on the path, nothing can be compiled.
const PATH = scratchFolder();
for (const program of ['node', 'npm', 'npx', 'git', 'sh', 'sed', 'basename', 'uname'])
  symlinkSync(realpathSync(findProgram(program) ?? program), join(PATH, program));

const run = async (cwd: string, command: string, ...args: string[]) =>
  (await promisify(execFile)(command, args, { cwd, env: { ...process.env, PATH } })).stdout;

async function packedFile() {
  const folder = scratchFolder();
  const printed = await run(projectRoot, 'npm', 'pack', '--silent', '--pack-destination', folder);
  return join(folder, printed.trim().split('\n').at(-1) ?? '');
}

const SOURCES = [
  { source: 'the packed file', locate: packedFile },
  { source: 'a git URL', locate: async () => `git+${pathToFileURL(projectRoot)}` },
];

for (const { source, locate } of SOURCES) {
  describeWith([sharedData('affiant-protocol')], `installed from ${source}`, () => {
    const folder = scratchFolder();

    function borrow(name: string) {
      const link = join(folder, 'node_modules', name);
      mkdirSync(dirname(link), { recursive: true });
      symlinkSync(join(projectRoot, 'node_modules', name), link);
    }

    async function compileAndRun(specifiers: string[], skipLibCheck: boolean) {
      const imports = specifiers.map((specifier, index) => `import * as entry${index} from '${specifier}';`);
      const entries = specifiers.map((_, index) => `entry${index}`);
      const program = `${imports.join('\n')}\nconsole.log([${entries}].filter((entry) => Object.keys(entry).length > 0).length);`;
      writeFileSync(join(folder, 'program.ts'), program);
      const compilerOptions = {
        strict: true,
        module: 'nodenext',
        types: ['node'],
        skipLibCheck,
        typeRoots: [join(projectRoot, 'node_modules', '@types')],
      };
      writeFileSync(
        join(folder, 'tsconfig.json'),
        JSON.stringify({ compilerOptions, files: ['program.ts'] }),
      );
      await run(folder, join(projectRoot, 'node_modules', '.bin', 'tsc')).catch(({ stdout }) =>
        expect.fail(stdout),
      );
      expect(Number(await run(folder, 'node', 'program.js'))).toBe(specifiers.length);
    }

    beforeAll(async () => {
      writeFileSync(join(folder, 'package.json'), '{"private": true, "type": "module"}');
      await run(folder, 'npm', 'install', '--no-audit', '--no-fund', '--prefer-offline', await locate());
    }, INSTALL_MS);

    it('runs the demo', async () => {
      const printed = await run(folder, 'npx', 'countersign', 'demo', '--once', '--dir', scratchFolder());
      expect(printed).toContain('Nothing has changed yet');
    });

    it('serves the inbox and all that it loads', async () => {
      const demo = spawn(join(folder, 'node_modules', '.bin', 'countersign'), [
        'demo',
        '--dir',
        scratchFolder(),
      ]);
      const closed = once(demo, 'close');
      try {
        let link = '';
        for await (const line of createInterface(demo.stdout)) {
          link = /http:\S+sign-in\S+/.exec(line)?.[0] ?? '';
          if (link) break;
        }
        demo.stdout.resume();
        const page = await (await fetch(link)).text();
        const assets = page.match(/\/assets\/[^"]+/g) ?? [];
        expect(assets.some((asset) => asset.endsWith('.js'))).toBe(true);
        for (const asset of assets) expect((await fetch(new URL(asset, link))).status).toBe(200);
      } finally {
        demo.kill();
        await closed;
      }
    });

    it('runs the fixtures of an outside folder', async () => {
      const outside = scratchFolder();
      cpSync(sharedPath('affiant-protocol'), outside, { recursive: true });
      const report = JSON.parse(await run(folder, 'npx', 'countersign', 'conformance', outside, '--json'));
      expect(report.failed).toBe(0);
      expect(report.passed).toBeGreaterThan(50);
    });

    it('gives a strict TypeScript program every entry point', async () => {
      const specifiers = entryPoints.map(({ specifier }) => specifier);
      await compileAndRun(
        specifiers.filter((specifier) => !NEED_A_FRAMEWORK.test(specifier)),
        false,
      );
      for (const peer of Object.keys(manifest.peerDependencies)) borrow(peer);
      // The frameworks' own declarations do not all pass a check.
      await compileAndRun(specifiers, true);
    });
  });
}
