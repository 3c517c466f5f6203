import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { callGated, type GateOptions, type HostTool, modelOutputOf } from '../../src/gate/index.js';
import { assertNoHollowRecords } from '../../src/testing/index.js';
import { projectRoot } from '../support/needs.js';
import { as, setUp } from './setup.js';

const execute = vi.fn();
const tool: HostTool<object> = {
  name: 'update_invoice',
  writeCapable: true,
  execute,
  schema: {
    entityType: 'Invoice',
    fields: [{ name: 'status', kind: 'enum', allowedValues: ['Active', 'Draft'] }],
  },
  operation: (args) => ({ kind: 'update', entityType: 'Invoice', entityId: '1', fields: Object.keys(args) }),
};
const ports = {
  authorization: { mayDecide: () => true },
  projection: { previousValues: () => ({ status: 'Draft' }) },
  inference: { infer: ({ utterance }) => ({ status: { value: utterance, confidence: 1 } }) },
} satisfies Partial<GateOptions>;
const context = { turn: as('ana', 'Active') };

describe('a gated tool', () => {
  it('files a write, runs nothing, and tells the model no value', async () => {
    const output = modelOutputOf(await callGated(setUp(ports).gate, tool, { status: 'Active' }, context));
    expect(output).toMatchObject({
      outcome: 'filed-for-review',
      fields: ['status'],
      note: expect.stringContaining('Nothing is written yet'),
    });
    expect(JSON.stringify(output)).not.toMatch(/Active|Draft/);
    expect(execute).not.toHaveBeenCalled();
  });

  it.each([
    undefined,
    null,
    {},
    context.turn,
    { turn: { ...context.turn, tenantId: '' } },
    { turn: { ...context.turn, principal: undefined } },
  ])('throws before any host code runs, given the context %j', async (malformed) => {
    await expect(
      callGated(setUp(ports).gate, { ...tool, writeCapable: false }, {}, malformed),
    ).rejects.toMatchObject({ code: 'wireup-invalid' });
    expect(execute).not.toHaveBeenCalled();
  });

  it("returns a read's result or its error", async () => {
    const read = (run: () => unknown) =>
      callGated(setUp().gate, { name: 'r', writeCapable: false, execute: run }, {}, context);
    expect(await read(() => [1])).toEqual({ kind: 'read', result: [1] });
    expect(await read(() => Promise.reject(new Error('Down.')))).toEqual({
      kind: 'error',
      code: 'tool-error',
      message: 'Down.',
    });
  });

  it.each<[object, object, string]>([
    [{ execute: undefined, hostedMcp: true }, {}, 'no-execute'],
    [{ executedBy: 'provider', hostedMcp: true }, {}, 'provider-executed'],
    [{ hostedMcp: true, writeCapable: undefined }, {}, 'hosted-mcp'],
    [{ operation: undefined }, {}, 'an operation'],
    [{ writeCapable: false, execute: undefined }, {}, 'an execute'],
    [{}, { authorization: undefined }, 'authorization'],
    [{ operationKind: 'update' }, { projection: undefined }, 'projection'],
  ])('is refused at wire-up with %j and %j', (change, options, named) => {
    expect(() => setUp({ ...ports, ...options }).gate.checkTool({ ...tool, ...change })).toThrow(named);
  });

  it('is refused when called if it proposes nothing, or updates with no projection', async () => {
    const refused = { kind: 'error', code: 'wireup-invalid' };
    expect(
      await callGated(setUp(ports).gate, { ...tool, operation: () => null as never }, {}, context),
    ).toMatchObject(refused);
    expect(await callGated(setUp().gate, tool, { status: 1 }, context)).toMatchObject(refused);
  });
});

describe('the check for hollow records', () => {
  const turn = { tool: tool.name, utterance: 'Active', args: { status: 1, note: 1 }, mayBeEmpty: ['note'] };

  it('passes tools whose fields have evidence', async () => {
    await expect(
      assertNoHollowRecords({ gate: ports, tools: [tool], turns: [turn] }),
    ).resolves.toBeUndefined();
  });

  it('lists every fault', async () => {
    const turns = [
      { ...turn, utterance: '' },
      { ...turn, mayBeEmpty: [] },
      { ...turn, tool: 'typo' },
    ];
    await expect(
      assertNoHollowRecords({ gate: ports, tools: [tool, { ...tool, name: 'untried' }], turns }),
    ).rejects.toThrow(
      /untried: no sample turn.*\n.*substance-refused.*\n.*nothing vouches for "note"\n.*no such write tool/,
    );
  });
});

describe('the built entry point', () => {
  it('imports only the write gate, node:crypto and the OpenTelemetry API', () => {
    const dist = join(projectRoot, 'dist');
    const files = new Set([join(dist, 'gate', 'index.js')]);
    const reached = new Set<string>();
    for (const file of files) {
      reached.add(file.slice(dist.length + 1).split(/[\\/]/)[0] ?? '');
      for (const [, name = ''] of readFileSync(file, 'utf8').matchAll(
        /(?:^(?:import|export) .* from |import\(?\s*)['"]([^'"]+)['"]/gm,
      ))
        if (name.startsWith('.')) files.add(join(dirname(file), name));
        else reached.add(name);
    }
    expect([...reached].sort()).toEqual([
      '@opentelemetry/api',
      'common',
      'docket',
      'gate',
      'node:crypto',
      'protocol',
    ]);
  });

  it('runs the first example of the manual', () => {
    const example = /```ts\n(.*?)```/s.exec(readFileSync(join(projectRoot, 'docs', 'gate.md'), 'utf8'))?.[1];
    const output = execFileSync(process.execPath, ['--input-type=module'], {
      cwd: projectRoot,
      input: example,
      encoding: 'utf8',
    });
    expect(output).toBe('pending\nexecuted Paid\n');
  });
});
