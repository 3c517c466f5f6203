import { execFile } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';
import { driver as sound } from '../../src/adapters/conformance/ai-sdk-driver.js';
import { installedDrivers } from '../../src/adapters/conformance/installed-drivers.js';
import { type AdapterCall, type AdapterDriver, runConformance } from '../../src/testing/index.js';
import { describeWith, projectRoot, sharedData, sharedPath } from '../support/needs.js';
import { scratchFolder } from '../support/scratch.js';
import { turnSaying } from './shop.js';

function suiteWith(...fixtures: object[]) {
  const folder = scratchFolder();
  cpSync(sharedPath('affiant-protocol'), folder, {
    recursive: true,
    dereference: true,
    filter: (path) => !/fixtures[/\\](?!adapter)/.test(path),
  });
  for (const [index, fixture] of fixtures.entries())
    writeFileSync(join(folder, 'fixtures', 'adapter', `own-${index}.json`), JSON.stringify(fixture));
  return folder;
}

const ctx = { tenantId: 'acme', conversationId: 'c', channel: 'chat', utterance: 'Size 9' };
const tool = { name: 'set-size', entityType: 'Shoe', fields: [{ name: 'size', kind: 'number' }] };
const build = (more: object = {}, step: object = {}) => ({
  kind: 'adapter-build',
  definitions: [{ ...tool, ...more }],
  ...step,
});
const call = { kind: 'adapter-call', tool: tool.name, args: { size: 9 }, context: 'turn' };

function fixture(name: string, steps: object[], expected: object, value: unknown = 9) {
  const gate = {
    defaultTtlMs: 1000,
    authorization: { allow: [] },
    inference: { size: { value, confidence: 1 } },
  };
  const given = {
    clock: '2026-03-01T00:00:00.000Z',
    gate,
    ctx,
    prior: steps.slice(0, -1),
    step: steps.at(-1),
  };
  return { id: `adapter/own-${name}`, rules: ['CV-2'], title: name, given, expect: expected };
}

type Caller = (call: AdapterCall) => Promise<string>;

const broken = (
  spoil: (call: Caller, tools: Parameters<AdapterDriver['build']>[1]) => Caller,
): AdapterDriver => ({
  name: 'broken',
  build: async (gate, tools, onResult) => spoil(await sound.build(gate, tools, onResult), tools),
});

describeWith([sharedData('affiant-protocol')], 'the adapter fixtures', () => {
  const count = () => readdirSync(sharedPath('affiant-protocol', 'fixtures', 'adapter')).length;

  it('pass on all four adapters, as do ours for the steps that they leave untried', async () => {
    const uncovered = { error: { code: 'coverage-refused' }, entries: 0 };
    const declared = { declared: [{ tool: tool.name, category: 'hosted-mcp' }] };
    const own = [
      ...[{ sdkKind: 'dynamic' }, { sdkKind: 'provider' }, { omitExecute: true }, { hostedMcp: true }].map(
        (more) => fixture('uncovered', [build(more)], uncovered),
      ),
      fixture('declared', [build({ hostedMcp: true }, declared), call], {
        outcome: { kind: 'filed' },
        entry: { blocked: { code: 'coverage-refused', category: 'hosted-mcp', toolName: tool.name } },
      }),
      fixture('short-value', [build(), call], {
        modelOutput: { fields: ['size'], carriesNoFieldValues: true },
      }),
      fixture('other-tenant', [build(), call, { ...call, context: { ...ctx, tenantId: 'zeta' } }], {
        outcome: { kind: 'filed' },
        store: { count: 1 },
      }),
      fixture(
        'hollow',
        [build(), call],
        { outcome: { kind: 'refused', code: 'substance-refused' }, entries: 0 },
        '',
      ),
      fixture('not-an-object', [build(), { ...call, context: { malformed: 'turn' } }], {
        outcome: { kind: 'refused', messageContains: 'turn context' },
      }),
      fixture('text', [build({ writeCapable: false, sdkKind: 'dynamic', readResult: 'nine' }), call], {
        outcome: { kind: 'read', result: 'nine' },
        frameworkCarries: [],
      }),
    ];
    const report = await runConformance(suiteWith(...own), { adapters: await installedDrivers() });
    expect(report.results.filter(({ passed }) => !passed)).toEqual([]);
    expect(report).toMatchObject({
      adapters: ['ai-sdk', 'langchain', 'openai-agents', 'claude-agent-sdk'],
      passed: count() + own.length,
    });
  });

  const turn = turnSaying('High');
  it.each([
    [
      'supplies a context',
      'outcome.kind',
      broken((call) => (given) => call({ ...given, context: given.context ?? { turn } })),
    ],
    [
      'answers when the call fails',
      'to run',
      broken((call) => (given) => call(given).catch(() => JSON.stringify(given.args))),
    ],
    [
      'tells the model a value',
      'modelOutput.carriesNoFieldValues',
      broken((call) => async (given) => (await call(given)).replace('Nothing is', 'High is not')),
    ],
    [
      'believes a replayed approval',
      'modelOutput.status',
      broken(
        (call) => async (given) =>
          (await call(given)).replace('pending', given.approvals[0] ? 'approved' : 'pending'),
      ),
    ],
    [
      "runs the host's function first",
      'hostExecuteRan',
      broken((call, [first]) => (given) => {
        first?.execute?.(given.args, turn);
        return call(given);
      }),
    ],
  ])('fail an adapter that %s', async (_fault, caughtAt, adapter) => {
    const { results } = await runConformance(suiteWith(), { adapters: [sound, adapter] });
    const mismatches = results.flatMap(({ diff = [] }) => diff);
    expect(mismatches.flatMap(({ at, expected }) => [at.replace('broken: ', ''), expected])).toContain(
      caughtAt,
    );
  });

  it('run from the command with no framework installed, on the adapter that needs none', async () => {
    const home = scratchFolder();
    for (const name of ['dist', 'package.json'])
      cpSync(join(projectRoot, name), join(home, name), { recursive: true });
    mkdirSync(join(home, 'node_modules'));
    for (const name of readdirSync(join(projectRoot, 'node_modules')))
      if (!['ai', 'langchain', '@langchain', '@openai'].includes(name))
        symlinkSync(join(projectRoot, 'node_modules', name), join(home, 'node_modules', name));
    const program = join(home, 'dist', 'cli', 'main.js');
    const { stdout } = await promisify(execFile)(process.execPath, [
      program,
      'conformance',
      suiteWith(),
      '--json',
    ]);
    expect(JSON.parse(stdout)).toMatchObject({ adapters: ['claude-agent-sdk'], passed: count(), failed: 0 });
  });
});
