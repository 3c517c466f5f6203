import { messageOf } from '../../common/setup-error.js';
import {
  boolean,
  checked,
  ExactNumber,
  exactNumber,
  isNull,
  type Key,
  list,
  NOTHING,
  name,
  object,
  optional,
  quoted,
  record,
  refine,
  required,
  type Shape,
  text,
  withDefault,
} from '../../common/yaml/index.js';
import type { WriteField } from '../declared-write.js';
import { checkBounds, nonEmpty, qualified, refusingEmpty, unlessDefault } from './common.js';
import { listedValue } from './standing-order.js';

const column = qualified('schema.table.column');

const currency = refine(name, (code, at) => {
  if (!/^[a-z]{3}$/i.test(code))
    at.fault(`${quoted(code)} is not a currency code.`, 'Use its three letters, such as USD.');
  return code.toUpperCase();
});

const source = object({
  column: required(column, 'The schema.table.column that holds the value.'),
  match: required(
    record(name),
    "From a column of the source's table to the field or key column that it must equal.",
  ),
});

const bound: Shape<ExactNumber | string> = {
  schema: { type: ['number', 'string'] },
  read(node, at) {
    const isMoment = node.kind === 'scalar' && /^\d+(?:-\d\d-|:\d\d)/.test(node.text);
    return isMoment ? text.read(node, at) : exactNumber.read(node, at);
  },
};

const pattern = checked(text, (source, at) => {
  try {
    new RegExp(source, 'u');
  } catch (error) {
    at.fault(`${messageOf(error)}.`, 'Write a JavaScript regular expression, in single quotes.');
  }
});

const earlierColumn = checked(name, (value, at) => {
  if (!/^[^.]+\../.test(value))
    at.fault(`${quoted(value)} names no column of a step.`, 'Write it as step.column.');
});

const keys = object({
  required: withDefault(boolean, false, 'Every proposal must set it.'),
  description: optional(text, 'What the field means, for the agent.'),
  evidence_from: optional(
    list(column),
    "The columns that a citation may come from. By default, those of the same name and the foreign key's target.",
  ),
  require_evidence: withDefault(boolean, false, 'A value with no evidence is refused.'),
  source: optional(source, 'Where the gateway itself looks the value up.'),
  currency: optional(currency, 'Makes the field Money in this currency, such as USD.'),
  any_row: unlessDefault(boolean, 'As a foreign key, it may name a row that the proposer cannot see.', false),
  relative: unlessDefault(boolean, 'It takes an amount to add to what the row holds when it runs.', false),
  min: unlessDefault(bound, 'The least value. For a relative field, the least result.'),
  max: unlessDefault(bound, 'The greatest value. For a relative field, the greatest result.'),
  one_of: refusingEmpty(
    unlessDefault(
      nonEmpty(list(listedValue), 'List the values that it may take.'),
      'The only values that it takes.',
    ),
  ),
  pattern: unlessDefault(pattern, 'A regular expression that the whole value must match.'),
  fixed: withValue(unlessDefault(listedValue, 'The value that it is always set to.')),
  now: unlessDefault(boolean, 'It is set to the time of execution.', false),
  from: unlessDefault(earlierColumn, 'It is taken from step.column of an earlier step of one row.'),
  generated: unlessDefault(boolean, 'A trigger fills it, so the write leaves it out.', false),
});

/** `fixed: null` would otherwise hand the field to the agent. */
function withValue<T>(key: Key<T>): Key<T> {
  return {
    ...key,
    read(node, at) {
      if (node !== NOTHING && isNull(node)) at.fault('No value is given.', 'Give one, or remove the key.');
      return key.read(node, at);
    },
  };
}

const FILLERS = ['source', 'relative', 'fixed', 'now', 'from', 'generated'] as const;

const fieldKeys: Shape<WriteField> = checked(keys, (value, at) => {
  const isSet = (key: keyof WriteField): boolean => (value[key] ?? null) !== null;
  const [filler, rival] = FILLERS.filter(isSet);
  if (rival) at.fault(`${filler} and ${rival} cannot both be set.`, 'Keep one.', rival);
  if (value.require_evidence && filler && filler !== 'source')
    at.fault(`No query can vouch for a field with ${filler}.`, 'Remove require_evidence.', filler);
  if (value.min instanceof ExactNumber && value.max instanceof ExactNumber)
    checkBounds(value.min, value.max, at, ['min', 'max']);
});

const NO_KEYS = { kind: 'map', entries: new Map(), offset: -1 } as const;

export const field: Shape<WriteField> = {
  schema: { ...fieldKeys.schema, type: ['object', 'null'] },
  read: (node, at) => fieldKeys.read(isNull(node) ? NO_KEYS : node, at),
};
