// The shapes of `expected` and `expected_rows`.
import {
  type Cursor,
  type ExactNumber,
  exactNumber,
  quoted,
  type Shape,
  type YamlScalar,
} from '../../common/yaml/index.js';
import { isInOtherBase, numberOf } from '../../common/yaml/scalars.js';
import { keyText } from '../compare/keys.js';
import { type ExpectedCell, type ExpectedRows, isKeyCell } from './example.js';

// YAML 1.1 takes these for text, which no one who writes them bare intends.
const NUMBER_TO_A_PERSON = /^[-+]?(?:\.\d+|(?:\d+\.?\d*|\.\d+)e[-+]?\d+)$/i;
const SPREADSHEET_NUMBER = /^[-+(]?[$€£¥]\s?[\d.,]+\)?$|^[-+]?\d{1,3}(?:,\d{3})+\.\d+$|^[-+]?\d+\.\d+%$/;

const isNumber = (node: YamlScalar, { file }: Cursor): boolean =>
  node.type === 'number' || (NUMBER_TO_A_PERSON.test(node.text) && !file.isQuoted(node));

export const expectedNumber: Shape<ExactNumber> = {
  schema: exactNumber.schema,
  read(node, at) {
    if (node.kind === 'scalar' && at.file.isQuoted(node) && numberOf(node.text.trim()))
      at.fault(`${quoted(node.text)} is text, not a number.`, 'Remove the quotes.');
    return exactNumber.read(node, at);
  },
};

const cell: Shape<ExpectedCell> = {
  schema: { type: ['number', 'string', 'boolean', 'null'] },
  read(node, at) {
    if (node.kind !== 'scalar') {
      at.expected(
        'one value',
        node,
        'Write a number, null or text, and put quotes around text that holds ": ".',
      );
      return null;
    }
    if (node.type === 'null') return null;
    // A bare `No` may be Norway, so it stays text until the result shows what its column holds.
    if (node.type === 'boolean' && /^(?:true|false)$/i.test(node.text)) return /^t/i.test(node.text);
    const isBare = !at.file.isQuoted(node);
    if (isBare && (isInOtherBase(node.text) || SPREADSHEET_NUMBER.test(node.text)))
      at.fault(
        `${quoted(node.text)} could be a value or a key.`,
        'Write a value as plain digits, as in 1500.25, or put quotes around a key.',
      );
    return isNumber(node, at) ? exactNumber.read(node, at) : node.text;
  },
};

function filledList<T>(item: Shape<T>, remedy: string): Shape<readonly T[]> {
  return {
    schema: { type: 'array', items: item.schema, minItems: 1 },
    read(node, at) {
      if (node.kind !== 'list') at.expected('a list', node, 'Write each row as "- [Europe, 7200.00]".');
      else if (node.items.length === 0) at.fault('The list is empty.', remedy);
      return node.kind === 'list' ? node.items.map((each, index) => at.read(index, item, each)) : [];
    },
  };
}

export const expectedRows: Shape<ExpectedRows> = filledList(
  filledList(cell, 'Give the row its cells.'),
  'To certify that there are no rows, count them, and write "expected: 0".',
);

/** `at` is the example. */
export function checkRows(rows: ExpectedRows, ordered: boolean, at: Cursor): void {
  const [first = []] = rows;
  const isFaulty = (index: number, row: readonly ExpectedCell[]): boolean =>
    row.length === 0 ||
    row.some((_, position) => at.file.isFaulty([...at.path, 'expected_rows', index, position]));
  if (at.file.isFaulty([...at.path, 'expected_rows']) || isFaulty(0, first)) return;
  const seen = new Set<string>();
  for (const [index, row] of rows.entries()) {
    const fault = (message: string, remedy: string): void => {
      if (!isFaulty(index, row)) at.fault(message, remedy, 'expected_rows', index);
    };
    const odd = row.findIndex((each, position) => isKeyCell(each) !== isKeyCell(first[position] ?? null));
    const key = JSON.stringify(row.filter(isKeyCell).map(keyText));
    if (row.length !== first.length)
      fault(
        `This row has ${row.length} cells, and the first has ${first.length}.`,
        'Give each row as many, with no comma inside a number.',
      );
    else if (odd >= 0)
      fault(
        `Cell ${odd + 1} is a key in one row and a value in another.`,
        'Put quotes around a key that is a number, and write a NULL key as None.',
      );
    else if (!ordered && key === '[]' && index === 0)
      fault(
        'The rows have no key to pair them by.',
        'Put quotes around a number that is a key, or set "ordered: true".',
      );
    else if (!ordered && key !== '[]' && seen.has(key))
      fault(`The key ${key} is given twice.`, 'Remove one row, or set "ordered: true".');
    seen.add(key);
  }
}
