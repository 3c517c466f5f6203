import { createHash } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import { parseYaml, toExactJson } from '../../src/common/yaml/index.js';
import { canonicalJson } from '../../src/contract/canonical-json.js';
import { canonicalContract, digestContract } from '../../src/contract/digest.js';
import { loadContract, parseContract } from '../../src/contract/load.js';
import { loadSemanticModel } from '../../src/contract/semantic-model.js';
import { countersign } from '../support/cli.js';
import { describeWith, sharedData, sharedPath } from '../support/needs.js';
import { EVERY_KEY } from './every-key.js';

const sha256 = (bytes: string) => `sha256:${createHash('sha256').update(bytes).digest('hex')}`;

describe('canonical bytes', () => {
  it.each([
    [
      'a: [5.0, 5, 0.0001, 0.00001, 1.0e+15, 1.0e+16, 1.5e+300, -2.50]',
      '{"a":[5.0,5,0.0001,1e-05,1000000000000000.0,1e+16,1.5e+300,-2.5]}',
    ],
    [
      '[10000000000000000, 9007199254740993, 0.10000000000000000001]',
      '[10000000000000000,9007199254740993,0.10000000000000000001]',
    ],
    [
      '{"😀": 1, "\\uFFFD": 2, "10": 3, "9": 4, "é\\n\\x7f": 5}',
      '{"10":3,"9":4,"\\u00e9\\n\\u007f":5,"\\ufffd":2,"\\ud83d\\ude00":1}',
    ],
  ])('of %s', (text, expected) =>
    expect(canonicalJson(toExactJson(parseYaml(text, 'a').root))).toBe(expected),
  );

  it("hold every key of ADC's, and none of ours that is unused", async () => {
    expect(
      await canonicalContract(
        parseContract('name: a\nx-b: c\nwrites: []\nsemantic: {allowed_functions: []}'),
      ),
    ).toBe(
      '{"name":"a","resources":null,"semantic":{"allowed_tables":[],"domains":[],"forbidden_operations":[],"rules":[],"source":null},"success_criteria":[],"temporal":null,"version":"1.0"}',
    );
  });

  it('print float keys as floats, and load as the same contract', async () => {
    const contract = parseContract(EVERY_KEY);
    const bytes = await canonicalContract(contract);
    for (const part of [
      '"cost_limit_usd":5.0',
      '"max_query_time_seconds":1e-05',
      '"min_value":0.0',
      '"weight":1.0',
      '"scale":5.0',
      '"at":"2026-05-15"',
      '["a",1,1.0,0.10000000000000000001]',
    ])
      expect(bytes).toContain(part);
    expect(await canonicalContract(parseContract(bytes))).toBe(bytes);
    expect(parseContract(bytes).writes).toEqual(contract.writes);
  });

  it.each([
    ['max_per_day: 20', 'max_per_day: 21'],
    ['567.89', '567.88'],
    ['my_rate', 'my_other'],
    ['SUM(total)', 'AVG(total)'],
  ])('change when %s becomes %s', async (before, after) => {
    expect(await digestContract(parseContract(EVERY_KEY.replace(before, after)))).not.toBe(
      await digestContract(parseContract(EVERY_KEY)),
    );
  });
});

describeWith([sharedData('samples', 'data-contracts')], "ADC's digests", () => {
  const roundtrip = sharedPath('samples', 'data-contracts', 'sources', 'roundtrip_contract.yml');
  const revenue = sharedPath('samples', 'data-contracts', 'revenue_agent', 'contract.yml');
  const ROUNDTRIP = 'sha256:898c842e0b97e06f50eeef694869432530ebc8ab8340d7d5c1e9d735cb052673';

  it.each([
    [roundtrip, 1896, ROUNDTRIP],
    [revenue, 8879, 'sha256:1be86cf62a1e453a3d4b9735cd55e0fd2fef3fef07efb3fe59841890358dbbb7'],
  ])('sample %# has its digest, frozen or not', async (path, length, digest) => {
    const contract = await loadContract(path);
    const bytes = await canonicalContract(contract);
    expect([
      bytes.length,
      await digestContract(contract),
      await digestContract(parseContract(bytes)),
    ]).toEqual([length, digest, digest]);
    expect((await loadSemanticModel(parseContract(bytes))).model).toEqual(
      (await loadSemanticModel(contract)).model,
    );
  });

  it('is that of v0.49 without the table descriptions, which that release dropped', async () => {
    const contract = await loadContract(revenue);
    const { model } = await loadSemanticModel(contract);
    const tables = model.tables.map((table) => ({ ...table, description: '' }));
    expect(await digestContract(contract, { ...model, tables })).toBe(
      'sha256:13dcc72300590feb49ee4325974b97ba33231ed95b2359594c83c8f665ce1ed1',
    );
  });

  it('are printed by the command, which also prints the bytes', async () => {
    expect(await countersign(['digest', '--contract', roundtrip])).toEqual({
      status: 0,
      stdout: `${ROUNDTRIP}\n`,
      stderr: '',
    });
    expect(sha256((await countersign(['digest', '--contract', roundtrip, '--canonical'])).stdout)).toBe(
      ROUNDTRIP,
    );
  });

  it('are attested in an ARD catalog', async () => {
    const ard = ['digest', '--contract', roundtrip, '--ard', '--publisher-domain', 'example.com'];
    expect(await countersign(ard)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('--ard needs'),
    });
    const [url, uri] = ['https://example.com/card.json', 'https://example.com/contract.json'];
    const identifier = 'urn:air:example.com:mcp:revenue-analysis-roundtrip';
    expect(
      JSON.parse((await countersign([...ard, '--mcp-card-url', url, '--contract-url', uri])).stdout),
    ).toEqual({
      specVersion: '1.0',
      host: { displayName: 'example.com' },
      entries: [
        {
          identifier,
          url,
          version: '1.0',
          tags: ['analytics'],
          displayName: 'revenue-analysis-roundtrip (contract-governed)',
          mediaType: 'application/mcp-server-card+json',
          trustManifest: {
            identity: identifier,
            attestations: [{ type: 'data-contract', uri, mediaType: 'application/json', digest: ROUNDTRIP }],
          },
        },
      ],
    });
  });
});
