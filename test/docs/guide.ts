// Follows a guide as its reader would: saves its files, and runs its commands in one shell.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { freePort } from '../support/local-servers.js';
import { projectRoot } from '../support/needs.js';
import { scratchFolder } from '../support/scratch.js';

interface Step {
  readonly script: string;
  /** The `text` block that comes straight after the commands. */
  shown?: string;
}

const END_OF_STEP = '\n@@ end of step: ';

function stepsOf(markdown: string) {
  const steps: Step[] = [];
  for (const [, prose = '', language, code = ''] of markdown.matchAll(/(.*?)^```(\w*)\n(.*?)^```\n/gms)) {
    const [, verb, file] = /(save this as|add this to the end of) `([^`]+)`:$/i.exec(squeeze(prose)) ?? [];
    const last = steps.at(-1);
    if (verb) {
      const redirect = /^save/i.test(verb) ? '>' : '>>';
      steps.push({
        script: `mkdir -p "$(dirname ${file})"\ncat ${redirect} ${file} <<'FILE'\n${code}FILE\n`,
      });
    } else if (language === 'sh') steps.push({ script: code });
    else if (language === 'text' && last && prose.trim() === '') last.shown = code;
  }
  return steps;
}

const squeeze = (text: string) => text.replace(/\s+/g, ' ').trim();

/** What a guide shows is an excerpt, in which `…` stands for anything, and spacing does not count. */
export function shows(output: string, shown: string) {
  const parts = shown.split('…').map((part) => squeeze(part).replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
  return new RegExp(parts.join('.*')).test(squeeze(output));
}

/** A folder that has what the guides use of a clone, and the built program on a path of its own. */
function freshClone() {
  const clone = scratchFolder();
  const bin = join(clone, 'bin');
  mkdirSync(bin);
  symlinkSync(join(projectRoot, 'examples'), join(clone, 'examples'));
  const program = join(bin, 'countersign');
  writeFileSync(program, `#!/bin/sh\nexec node "${join(projectRoot, 'dist', 'cli', 'main.js')}" "$@"\n`);
  chmodSync(program, 0o755);
  return { clone, bin };
}

export async function followGuide(name: string, variables: Record<string, string> = {}) {
  const port = String(await freePort());
  const steps = stepsOf(
    readFileSync(join(projectRoot, 'docs', 'guides', name), 'utf8').replaceAll('4747', port),
  );
  const script = [
    'exec 2>&1',
    `trap 'kill $(jobs -p) 2>/dev/null; wait' EXIT`,
    ...steps.map((step) => `${step.script}printf '${END_OF_STEP}%s\\n' $?`),
  ];
  const { clone, bin } = freshClone();
  const inherited = Object.entries(process.env).filter(([key]) => !/^(COUNTERSIGN_|PG)/.test(key));
  const shell = spawn('bash', ['-c', script.join('\n')], {
    cwd: clone,
    stdio: ['ignore', 'pipe', 'inherit'],
    env: {
      ...Object.fromEntries(inherited),
      ...variables,
      PATH: bin + delimiter + process.env.PATH,
      COUNTERSIGN_PORT: port,
    },
  });
  let printed = '';
  shell.stdout.setEncoding('utf8').on('data', (chunk) => {
    printed += chunk;
  });
  await once(shell, 'close');
  const pieces = printed.split(new RegExp(`${END_OF_STEP}(\\d+)\n`));
  return steps.map((step, index) => ({
    ...step,
    output: pieces[2 * index] ?? '',
    status: Number(pieces[2 * index + 1]),
  }));
}
