import { expect, it, vi } from 'vitest';
import type { Principal } from '../../src/gate/index.js';
import type { Field } from '../../src/protocol/affidavit.js';
import { describeWith, sharedData, sharedPath } from '../support/needs.js';

const BREAKS: [rule: string, module: string, replacement: object, caughtBy: RegExp][] = [
  ['substance', 'protocol/affidavit', { hollowness: () => null }, /^gate\/substance/],
  [
    'the three numbers',
    'protocol/affidavit',
    {
      confidenceOf: (_fields: Field[]) => ({
        aggregateConfidence: 1,
        populatedConfidence: 1,
        emptyFieldCount: 0,
      }),
    },
    /^decide\/amend/,
  ],
  ['presence', 'protocol/presence', { findInUtterance: () => null }, /^gate\/inference/],
  [
    'attestors',
    'protocol/attestation',
    { attestorOf: ({ id }: Principal) => ({ kind: 'member', id }) },
    /relay/,
  ],
  ['degrades', 'gate/filing/standing-order', { evidenceDegrade: () => null }, /unbound-input/],
  ['deadlines', 'protocol/entry', { entryAt: (entry: object) => entry }, /^decide\/expired/],
  ['canonical form', 'protocol/canonical', { canonicalJson: JSON.stringify }, /^canonical/],
  [
    'the shape of a notification',
    'protocol/notification',
    { notificationOf: () => ({}) },
    /^decide\/approve/,
  ],
];

describeWith([sharedData('affiant-protocol')], 'a fixture fails when the gate breaks the rule of', () => {
  it.each(BREAKS)('%s', async (_rule, module, replacement, caughtBy) => {
    const path = `../../src/${module}.js`;
    vi.resetModules();
    vi.doMock(path, async (original) => ({ ...(await original<object>()), ...replacement }));
    const { runConformance } = await import('../../src/testing/index.js');
    vi.doUnmock(path);
    const { results, passed } = await runConformance(sharedPath('affiant-protocol'));
    expect(results.filter(({ outcome }) => outcome === 'fail').map(({ id }) => id)).toContainEqual(
      expect.stringMatching(caughtBy),
    );
    expect(passed).toBeGreaterThan(0);
  });
});
