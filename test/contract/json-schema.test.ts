import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import { expect, it } from 'vitest';
import { list, optional, parseYaml, toJson } from '../../src/common/yaml/index.js';
import { canonicalContract } from '../../src/contract/digest.js';
import { parseContract } from '../../src/contract/load.js';
import { contractShape } from '../../src/contract/shapes/contract.js';
import { entryShapes } from '../../src/semantic/yaml/shapes.js';
import { describeWith, projectRoot, sharedData, sharedPath } from '../support/needs.js';
import { EVERY_KEY } from './every-key.js';

const entries = entryShapes(() => {});
const schema = {
  $schema: 'http://json-schema.org/draft-07/schema#',
  title: 'Countersign contract',
  description: 'What an agent may read, what the numbers mean, and which writes it may propose.',
  ...contractShape.schema,
  definitions: {
    semantic_model: {
      type: 'object',
      properties: {
        metrics: optional(list(entries.metric), 'What the numbers mean.').schema,
        tables: optional(list(entries.table), 'Descriptions of tables and columns.').schema,
        relationships: optional(list(entries.relationship), 'How the tables join.').schema,
        metric_impacts: optional(list(entries.impact), 'Which metrics drive which.').schema,
        decomposition_convention: optional(entries.defaultConvention, 'The default for products and ratios.')
          .schema,
      },
    },
  },
};

const validate = new Ajv({ allowUnionTypes: true }).compile(schema);
const errorsIn = (text: string) => (validate(toJson(parseYaml(text, 'a').root)) ? null : validate.errors);
// This reader gives a decimal that no float holds as text, where an editor would see a number.
const SAMPLE = EVERY_KEY.replace('12345678901234567.89', '5');

it('is shipped as the loader defines it (after a change, run vitest with --update)', async () => {
  await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot(
    join(projectRoot, 'schema', 'contract.schema.json'),
  );
});

it('passes a contract with every key, and its canonical bytes', async () => {
  expect(errorsIn(SAMPLE)).toBeNull();
  expect(errorsIn(await canonicalContract(parseContract(SAMPLE)))).toBeNull();
});

it.each([
  ['enforcement: warn', 'enforcement: shout'],
  ['max_per_day', 'max_a_day'],
  ['name: shop', 'x-name: shop'],
  ['approvals: 2', 'approvals: 0'],
  ['name: drop_refund', 'name: drop refund'],
])('refuses, as the loader does, %s changed to %s', (before, after) => {
  const text = SAMPLE.replace(before, after);
  expect(errorsIn(text)).not.toBeNull();
  expect(() => parseContract(text)).toThrow();
});

describeWith([sharedData('samples', 'data-contracts')], "the schema on ADC's samples", () => {
  it.each(['revenue_agent', 'growth_agent'])('passes %s', (sample) => {
    expect(
      errorsIn(readFileSync(sharedPath('samples', 'data-contracts', sample, 'contract.yml'), 'utf8')),
    ).toBeNull();
  });
});
