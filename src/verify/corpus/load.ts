import {
  anything,
  boolean,
  type Cursor,
  type ExactJson,
  ExactNumber,
  list,
  name,
  nearest,
  number,
  object,
  oneOf,
  optional,
  quoted,
  readShape,
  readYaml,
  record,
  required,
  type Shape,
  text,
  withDefault,
  type YamlFile,
  type YamlNode,
  yamlFromValue,
} from '../../common/yaml/index.js';
import { FINDING_CODES } from '../../guard/codes.js';
import { METRIC_REFUSAL_CODES } from '../../metrics/index.js';
import { checkRows, expectedNumber, expectedRows } from './assertions.js';
import { type Example, hasAssertion } from './example.js';
import { isRequest, REQUEST_KEYS, readRequest } from './request.js';

const attributeValues: Shape<string[]> = {
  schema: {},
  read(node, at) {
    const values = [anything.read(node, at) ?? []].flat();
    if (
      !values.every(
        (value) => typeof value === 'string' || typeof value === 'number' || value instanceof ExactNumber,
      )
    )
      at.expected('text, a whole number, or a list of them', node, 'Write it as in "store_ids: [1, 2]".');
    return values.map(String);
  },
};

const refusalCode = oneOf(...FINDING_CODES, ...METRIC_REFUSAL_CODES);

const expectedRefusal: Shape<Example['expect_blocked']> = {
  schema: {},
  read: (node, at) =>
    (node.kind === 'scalar' && /^(true|false|yes|no|on|off)$/i.test(node.text) ? boolean : refusalCode).read(
      node,
      at,
    ),
};

const KEYS = {
  id: optional(text),
  question: withDefault(text, ''),
  sql: required(text),
  principal: optional(text),
  tenant: optional(name),
  roles: withDefault(list(name), []),
  attributes: withDefault(record(attributeValues), {}),
  expect_blocked: withDefault(expectedRefusal, false),
  expected: optional(expectedNumber),
  expected_rows: optional(expectedRows),
  ordered: withDefault(boolean, false),
  rel_tol: optional(number({ min: 0 })),
  abs_tol: optional(number({ min: 0 })),
  time_scoped: withDefault(boolean, false),
  expects_metrics: withDefault(list(name), []),
  metadata: withDefault(record(anything), {}),
};

// Any short word is close to `id` or `sql`.
const MISSPELLABLE = Object.keys(KEYS).filter(({ length }) => length > 3);

const example: Shape<Example> = {
  schema: {},
  read(node, at) {
    const own: [string, ExactJson][] = [];
    const asks = isRequest(node);
    const asked: [string, YamlNode][] = [];
    const known = object(asks ? { ...KEYS, sql: withDefault(text, '') } : KEYS, (key, value) => {
      if (asks && REQUEST_KEYS.includes(key.toLowerCase())) return void asked.push([key, value]);
      // A misspelt `expected` kept as metadata would certify nothing, in silence.
      const meant = /^x-/i.test(key)
        ? undefined
        : nearest(key, asks ? [...MISSPELLABLE, ...REQUEST_KEYS] : MISSPELLABLE);
      if (meant && Math.abs(meant.length - key.length) <= 2 && meant[0] === key[0]?.toLowerCase())
        at.fault(
          `Unknown key ${quoted(key)}.`,
          `Did you mean "${meant}"? If it is yours, start it with "x-".`,
          key,
        );
      own.push([key, anything.read(value, at)]);
    }).read(node, at);
    const row = {
      ...known,
      request: asks ? readRequest(asked, at) : null,
      metadata: { ...known.metadata, ...Object.fromEntries(own) },
    };
    checkExample(row, at);
    return row;
  },
};

function checkExample(row: Example, at: Cursor): void {
  if (!row.request && row.sql.trim() === '')
    at.fault('The query is blank.', 'Write it, or remove the example.', 'sql');
  if (row.expected && row.expected_rows)
    at.fault('An example has "expected" or "expected_rows", never both.', 'Remove one.', 'expected_rows');
  if (row.expect_blocked && hasAssertion(row))
    at.fault('A refused query has no answer.', 'Remove the answer, or "expect_blocked".', 'expect_blocked');
  if (row.expected_rows) checkRows(row.expected_rows, row.ordered, at);
  else if (row.ordered)
    at.fault('Only "expected_rows" has an order.', 'Add it, or remove "ordered".', 'ordered');
  if (hasAssertion(row)) return;
  for (const key of ['rel_tol', 'abs_tol', 'time_scoped'] as const)
    if (row[key] !== null && row[key] !== false)
      at.fault(
        `"${key}" needs an answer to apply to.`,
        'Add "expected" or "expected_rows", or remove it.',
        key,
      );
}

const corpus: Shape<Example[]> = {
  schema: {},
  read(node, at) {
    if (node.kind === 'list') return node.items.map((item, index) => at.read(index, example, item));
    at.expected('a list of examples', node, 'Start each with "- ", as in "- sql: SELECT …".');
    return [];
  },
};

function readCorpus(file: YamlFile): Example[] {
  const examples = readShape(file, corpus);
  file.throwIfFaulty();
  return examples;
}

/** Reads a corpus in YAML or JSON. Rejects with an `InvalidFileError` that has each fault's line and key. */
export async function loadExamples(path: string): Promise<Example[]> {
  return readCorpus(await readYaml(path));
}

/** Checks rows built in code as a file's would be. They have the file's keys. */
export function parseExamples(rows: readonly object[]): Example[] {
  return readCorpus(yamlFromValue(rows, 'examples'));
}
