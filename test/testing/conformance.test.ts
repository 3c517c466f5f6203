import { cpSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { runConformance } from '../../src/testing/index.js';
import { proposing, SCOPE, START, setUp } from '../gate/setup.js';
import { countersign } from '../support/cli.js';
import { describeWith, sharedData, sharedPath } from '../support/needs.js';
import { scratchFolder } from '../support/scratch.js';

const filing = {
  kind: 'file',
  toolName: 'update_invoice',
  operation: proposing().operation,
  preparedFields: [
    { name: 'status', kind: 'text', value: 'Active', provenance: { source: 'Inferred', confidence: 0.5 } },
  ],
};
const gate = { defaultTtlMs: 1000, authorization: { allow: ['ana'] } };
const approve = { kind: 'decide', decision: { kind: 'approve' } };
const rehydrate = { kind: 'rehydrate', page: { limit: 2 } };

function fixture(name: string, expected: object, given: object = {}) {
  const ctx = { ...SCOPE, conversationId: 'c', channel: 'chat', principal: { kind: 'member', id: 'ana' } };
  return JSON.stringify({
    id: `gate/${name}`,
    rules: ['GT-1'],
    title: name,
    given: { clock: START, gate, ctx, step: filing, ...given },
    expect: expected,
  });
}

/** A suite with the protocol's schemas and only these fixtures. */
function suiteOf(...documents: string[]) {
  const folder = scratchFolder();
  cpSync(sharedPath('affiant-protocol'), folder, {
    recursive: true,
    dereference: true,
    filter: (path) => !path.endsWith('fixtures'),
  });
  mkdirSync(join(folder, 'fixtures', 'gate'), { recursive: true });
  for (const [index, text] of documents.entries())
    writeFileSync(join(folder, 'fixtures', 'gate', `${10 + index}.json`), text);
  return folder;
}

describeWith([sharedData('affiant-protocol')], 'the fixture runner', () => {
  it('performs each kind of step', async () => {
    const prior = [
      { ...filing, as: 'first' },
      { ...filing, args: 2, conversationId: 'other' },
      { ...filing, args: 3 },
      { ...approve, entry: 'first' },
    ];
    const folder = suiteOf(
      fixture(
        'rehydrates',
        { page: { count: 2, more: true, statuses: ['pending', 'pending'] } },
        { prior, step: rehydrate },
      ),
      fixture(
        'narrows',
        { page: { more: false, statuses: ['pending', 'approved'] } },
        { prior, step: { ...rehydrate, scope: { conversationId: 'c' } } },
      ),
      fixture(
        'no-sessions',
        { error: { code: 'wireup-invalid' } },
        { gate: { ...gate, sessions: false }, step: rehydrate },
      ),
      fixture(
        'gets',
        { found: true, entry: { status: 'approved' } },
        { prior, step: { kind: 'get', entry: 'first' } },
      ),
      fixture('misses', { found: false }, { prior, step: { kind: 'get', entry: 'nothing' } }),
      fixture(
        'unresolved',
        { error: { code: 'decision-unauthorized' } },
        { prior, step: { ...approve, principal: null } },
      ),
      `\ufeff${fixture('saved-on-windows', { found: true }).replaceAll(',"', ',\r\n"')}\r\n`,
    );
    expect((await runConformance(folder)).results.map(({ diff }) => diff)).toEqual(Array(7).fill(undefined));
  });

  it('passes cases that the rules allow and the published fixtures leave out', async () => {
    const policy = (verdict: object) => ({ ...gate, policies: [{ id: 'p', version: '1', verdict }] });
    const late = (status: string, at: string) => ({
      ...approve,
      decision: { kind: 'approve', amendments: { status } },
      at,
      refusal: 'decision-expired',
    });
    const [first, second] = ['2030-01-01T00:00:00.000Z', '2031-01-01T00:00:00.000Z'];
    const documents = [
      fixture(
        'blocked-is-not-unauthorized',
        { error: { code: 'decision-not-pending' }, telemetryAbsent: ['decision.unauthorized'] },
        { gate: policy({ requirement: 'MultiParty' }), prior: [filing], step: approve },
      ),
      fixture(
        'empty-hints',
        { card: { presentation: [{ name: 'status', pattern: '' }] } },
        { step: { ...filing, schema: [{ name: 'status', kind: 'text', pattern: '' }] } },
      ),
      fixture(
        'score-of-zero',
        { entry: { status: 'approved', decision: null } },
        { gate: { ...policy({ requirement: 'StandingOrder', threshold: 0 }), riskScorer: 0 } },
      ),
      fixture(
        'first-late-map-stands',
        {
          expired: { count: 1, more: false },
          entry: { preservedAmendments: { amendments: { status: 'A' }, at: first, by: 'ana' } },
        },
        { prior: [filing, late('A', first), late('B', second)], step: { kind: 'expireDue', limit: 5 } },
      ),
    ];
    const { results } = await runConformance(suiteOf(...documents));
    expect(results.map(({ diff }) => diff)).toEqual(documents.map(() => undefined));
  });

  it('fails a wrong or empty expectation, and says where', async () => {
    const cases: [string, object, object?][] = [
      ['card.fields[0].kind', { card: { fields: [{ name: 'status', kind: 'date' }] } }],
      ['entry.affidavit.fields', { entry: { affidavit: { fields: [] } } }],
      ['entry.lineage.supersedes', { entry: { lineage: { supersedes: '@some' } } }],
      ['entry.amendments', { entry: { amendments: {} } }],
      ['card.warningsContain', { card: { warningsContain: ['risk'] } }],
      ['canonicalHash', { canonicalHash: '0'.repeat(64) }],
      ['store.count', { store: { count: 0 } }],
      ['telemetryAbsent[affidavit.filed]', { telemetryAbsent: ['affidavit.filed'] }],
      ['error.code', { found: true }, { prior: [filing], step: { ...approve, principal: null } }],
      ['given.prior[0].refusal', { found: true }, { prior: [{ ...filing, refusal: 'substance-refused' }] }],
      ['card', { card: { blocked: null } }, { prior: [filing], step: approve }],
      ['expect', { entry: { affidavit: {} }, telemetryAbsent: [] }],
      ['expect.telemetry', { telemetryAbsent: ['affidavit.misspelt'] }],
      ['fixture.schema.json: /expect/entry', { entry: { staus: 'pending' } }],
    ];
    const { results } = await runConformance(
      suiteOf(...cases.map(([, expected, given]) => fixture('wrong', expected, given))),
    );
    expect(results.map(({ outcome, diff }) => [outcome, diff?.[0]?.at])).toEqual(
      cases.map(([at]) => ['fail', at]),
    );
  });

  it('counts a file that it cannot run as failing, and a declared skip as neither', async () => {
    const folder = suiteOf(
      '{"id":',
      fixture('no-entry', { found: true }, { step: approve }),
      fixture('later', { found: false }),
    );
    expect(await runConformance(folder, { skip: ['gate/later'] })).toMatchObject({
      passed: 0,
      failed: 2,
      summary: { errored: 2, skipped: 1 },
    });
  });

  it('leaves alone a store that holds entries', async () => {
    const { gate, file, wiring } = setUp();
    await file();
    await expect(
      runConformance(sharedPath('affiant-protocol'), { docket: () => wiring.docket }),
    ).rejects.toThrow('already holds entries');
    expect(await gate.count(SCOPE)).toBe(1);
  });

  it('runs as a command from any folder, on a SQL store, and exits 1 on a failure', async () => {
    const cwd = suiteOf(fixture('right', { found: true }), fixture('wrong', { found: false }));
    const { status, stdout } = await countersign(
      ['conformance', '.', '--json', '--docket', 'sqlite:docket.sqlite'],
      { cwd },
    );
    const results = [
      { id: 'gate/right', passed: true },
      { id: 'gate/wrong', passed: false },
    ];
    expect([status, JSON.parse(stdout)]).toMatchObject([1, { passed: 1, failed: 1, results }]);
  });

  it.each(['fixtures', 'telemetry-keys.json', 'fixture.schema.json'])(
    'exits 2 and names a missing %s',
    async (name) => {
      const folder = suiteOf(fixture('right', { found: true }));
      rmSync(join(folder, name), { recursive: true });
      expect(await countersign(['conformance', folder, '--json'])).toMatchObject({
        status: 2,
        stdout: '',
        stderr: expect.stringContaining(`${name} is missing`),
      });
    },
  );
});
