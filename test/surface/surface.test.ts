// What programs may rely on. A change to these files may add, but never remove or rename what a release's manual shows.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Command } from 'commander';
import { expect, it, onTestFinished } from 'vitest';
import { createProgram } from '../../src/cli/program.js';
import { LiveGateway } from '../../src/gateway/live-gateway.js';
import { FINDING_CODES } from '../../src/guard/codes.js';
import { openGateway, parseContract } from '../../src/index.js';
import { describeApi } from '../../src/server/api/openapi.js';
import { ROUTES } from '../../src/server/api/routes.js';
import { createApp } from '../../src/server/app.js';
import { createdWith } from '../engines/subjects.js';
import { SHOP } from '../gateway/shop.js';
import { entryPoints } from '../support/manifest.js';
import { projectRoot } from '../support/needs.js';
import { scratchFolder } from '../support/scratch.js';

const ORIGIN = 'https://countersign.example';

const holds = (name: string, lines: string[]) =>
  expect(`${lines.join('\n')}\n`).toMatchFileSnapshot(`fixtures/${name}`);

function exportsOf(file: string) {
  const text = readFileSync(file, 'utf8');
  expect(text).not.toContain('export *');
  const listed = [...text.matchAll(/^export (?:type )?\{([^}]*)\}/gm)].flatMap(
    ([, names = '']) => names.match(/\w+(?=\s*(?:,|$))/g) ?? [],
  );
  const declared =
    text.match(/(?<=^export (?:declare |async )?(?:function|class|const|interface|type) )\w+/gm) ?? [];
  return [...new Set([...listed, ...declared])].sort();
}

it('keeps every export', async () => {
  const lines = entryPoints.flatMap(({ specifier, file }) =>
    exportsOf(file.replace(/js$/, 'd.ts')).map((name) => `${specifier} ${name}`),
  );
  await holds('exports.txt', lines);
});

it('exports no value that the manual does not name', () => {
  const docs = readdirSync(join(projectRoot, 'docs'), { recursive: true, encoding: 'utf8' });
  const pages = [
    'README.md',
    ...docs.filter((name) => name.endsWith('.md')).map((name) => join('docs', name)),
  ];
  const code = pages.flatMap(
    (page) => readFileSync(join(projectRoot, page), 'utf8').match(/```[\s\S]*?```|`[^`\n]+`/g) ?? [],
  );
  const named = new Set(code.join(' ').match(/\w+/g));
  const values = entryPoints.flatMap(({ file }) => exportsOf(file));
  expect(values).toEqual(expect.arrayContaining(['openGateway', 'openDocket', 'sessionTools']));
  expect(values.filter((name) => !named.has(name))).toEqual([]);
});

it('keeps every command, flag and variable', async () => {
  const linesOf = (command: Command, above: string): string[] => {
    const name = `${above}${command.name()}`;
    return [
      `${name} ${command.usage()}`,
      ...command.options.map(({ flags, envVar, mandatory }) =>
        [name, flags, envVar, mandatory && 'required'].filter(Boolean).join(' '),
      ),
      ...command.commands.flatMap((below) => linesOf(below, `${name} `)),
    ];
  };
  await holds('commands.txt', linesOf(createProgram(), ''));
});

it('keeps every route, and the shape of the API', async () => {
  const { routes } = createApp(
    { origin: ORIGIN, gateway: new LiveGateway({} as never), publishContract: true } as never,
    { serve() {} } as never,
  );
  await holds(
    'routes.txt',
    routes
      .filter(({ method }) => method !== 'ALL')
      .map(({ method, path }) => `${method} ${path}`)
      .sort(),
  );
  const { info: _version, ...api } = describeApi(ROUTES, ORIGIN);
  await holds('openapi.json', [JSON.stringify(api, withoutProse, 1)]);
});

it("keeps every tool's name and arguments", async () => {
  const metrics = [{ name: 'a', domains: ['sales'] }, { name: 'b' }];
  const inline = {
    metrics,
    metric_impacts: [{ from: 'a', to: 'b' }],
    relationships: [{ from: 'main.orders.note', to: 'main.plans.name' }],
  };
  const write = { table: 'main.plans', key: ['name'] };
  const contract = parseContract({
    name: 'surface',
    semantic: {
      allowed_tables: [{ schema: 'main', tables: ['orders', 'plans'] }],
      source: { type: 'yaml', inline },
      domains: [{ name: 'sales', summary: 'Sales', description: 'Sales' }],
    },
    writes: [
      { ...write, name: 'create_plan', operation: 'create', fields: { name: {}, price: {} } },
      { ...write, name: 'update_plan', operation: 'update', fields: { price: {} } },
      { ...write, name: 'delete_plan', operation: 'delete' },
    ],
  });
  const gateway = await openGateway({ contract, db: await createdWith('sqlite', SHOP), docket: 'memory:' });
  onTestFinished(() => gateway.close());
  const tools = gateway
    .session()
    .tools.map(({ name, readOnly, inputSchema }) => ({ name, readOnly, inputSchema }));
  await holds('tools.json', [JSON.stringify(tools, withoutProse, 1)]);
});

it('keeps every refusal code', async () => {
  const source = join(projectRoot, 'src');
  const unions = readdirSync(source, { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.ts'))
    .flatMap((file) => [
      ...readFileSync(join(source, file), 'utf8').matchAll(/^export type (\w+Code) =([^;]*);/gm),
    ])
    .flatMap(([, type, members = '']) =>
      (members.match(/(?<=')[a-z-]+(?=')/g) ?? []).map((code) => `${type} ${code}`),
    );
  await holds('codes.txt', [...FINDING_CODES.map((code) => `FindingCode ${code}`), ...unions].sort());
});

it('loads no driver and no SQL code for the gate', () => {
  const hooks = join(scratchFolder(), 'hooks.mjs');
  writeFileSync(
    hooks,
    "import { writeSync } from 'node:fs'; export function load(url, context, next) { writeSync(1, url + '\\n'); return next(url, context); }",
  );
  const program = `(await import('node:module')).register(${JSON.stringify(hooks)}, 'file:'); await import('countersign/gate');`;
  const loaded = execFileSync(process.execPath, ['--input-type=module', '-e', program], {
    cwd: projectRoot,
    encoding: 'utf8',
  });
  const parts = new Set(
    loaded.match(/^file:.*/gm)?.map((url) => /\/(?:node_modules|dist)\/((?:@[^/]+\/)?[^/]+)/.exec(url)?.[1]),
  );
  expect([...parts].sort()).toEqual(['@opentelemetry/api', 'common', 'docket', 'gate', 'protocol']);
});

/** Descriptions may be reworded. */
function withoutProse(key: string, value: unknown) {
  return (key === 'description' || key === 'summary') && typeof value === 'string' ? undefined : value;
}
