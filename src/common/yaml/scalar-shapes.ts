import { suggest } from '../fuzzy/nearest.js';
import { readingsOfDate } from './dates.js';
import { ExactNumber } from './exact-number.js';
import { quoted, type YamlNode } from './node.js';
import { booleanOf, isInOtherBase, numberOf } from './scalars.js';
import { checked, refine, type Shape } from './shape.js';

const textOf = (node: YamlNode): string => (node.kind === 'scalar' ? node.text : '');

/** Any scalar, as it was written: `No`, `1.0` and `007` need no quotes. */
export const text: Shape<string> = {
  schema: { type: ['string', 'number', 'boolean'] },
  read(node, at) {
    if (node.kind === 'scalar' && node.type !== 'null') return node.text;
    const remedy =
      node.kind === 'map' ? 'Put quotes around text that holds ": ".' : 'Give one value, in quotes.';
    at.expected('text', node, remedy);
    return '';
  },
};

/** Text that is not blank. */
export const name: Shape<string> = checked(text, (value, at) => {
  if (value.trim() === '') at.fault('The name is blank.', 'Fill it in, or remove it.');
});

export const boolean: Shape<boolean> = {
  schema: { type: 'boolean' },
  read(node, at) {
    const value = booleanOf(textOf(node));
    if (value === null) at.expected('true or false', node, 'Write one of the two.');
    return value ?? false;
  },
};

const ZERO = ExactNumber.parse('0') as ExactNumber;

/** A decimal number, in quotes or not. */
export const exactNumber: Shape<ExactNumber> = {
  schema: { type: 'number' },
  read(node, at) {
    const written = textOf(node).trim();
    const value = numberOf(written);
    if (!value)
      at.expected('a number', node, 'Write digits and at most a point, with no unit or comma: 1500.25.');
    else if (isInOtherBase(written))
      at.fault(
        `${quoted(written)} is ambiguous: YAML reads it as ${value}.`,
        'Write it in decimal, with no leading zero.',
      );
    return value ?? ZERO;
  },
};

export function number({ min, max }: { readonly min: number; readonly max?: number }): Shape<number> {
  return refine(
    exactNumber,
    (exact, at) => {
      const value = Number(exact.text);
      if (value < min || value > (max ?? Number.MAX_VALUE))
        at.fault(
          `${exact} is out of range.`,
          max === undefined ? `Use ${min} or more.` : `Use ${min} to ${max}.`,
        );
      return value;
    },
    { minimum: min, ...(max !== undefined && { maximum: max }) },
  );
}

export function integer(min: number): Shape<number> {
  return checked(
    number({ min }),
    (value, at) => {
      if (!Number.isSafeInteger(value)) at.fault(`${value} is not a whole number below 2^53.`, 'Round it.');
    },
    { type: 'integer' },
  );
}

/** One of the lower-case `choices`, written in any case. */
export function oneOf<const T extends string>(...choices: readonly [T, ...T[]]): Shape<T> {
  const { read } = refine(text, (written, at) => {
    const choice = choices.find((each) => each === written.trim().toLowerCase());
    if (!choice)
      at.fault(`${quoted(written)} is not one of ${choices.join(', ')}.`, suggest(written, choices));
    return choice ?? choices[0];
  });
  return { read, schema: { enum: choices } };
}

/** A date in any spelling that has one meaning, as `YYYY-MM-DD`. */
export const date: Shape<string> = refine(text, (written, at) => {
  const [first, second] = readingsOfDate(written);
  const remedy = 'Write it as YYYY-MM-DD.';
  if (!first) at.fault(`${quoted(written)} is not a real date with a four-digit year.`, remedy);
  if (second) at.fault(`${quoted(written)} is ambiguous: it could be ${first} or ${second}.`, remedy);
  return first ?? '';
});
