import {
  checked,
  exactNumber,
  integer,
  list,
  name,
  object,
  optional,
  record,
  required,
  type Shape,
  withDefault,
} from '../../common/yaml/index.js';
import type { Condition, ListedValue, StandingOrder } from '../declared-write.js';
import { checkBounds, filterValue, names, nonEmpty } from './common.js';

export const listedValue: Shape<ListedValue> = {
  schema: filterValue.schema,
  read: (node, at) =>
    node.kind === 'scalar' && node.type === 'boolean' && /^(?:true|false)$/i.test(node.text)
      ? node.text.toLowerCase() === 'true'
      : filterValue.read(node, at),
};

const listedValues = nonEmpty(list(listedValue), 'List the values that need no review.');

const spelledOut: Shape<Condition> = checked(
  object({
    in: optional(listedValues, 'The values that need no review.'),
    min: optional(exactNumber, 'The least value that needs no review. The field needs a source.'),
    max: optional(exactNumber, 'The greatest value that needs no review. The field needs a source.'),
  }),
  (value, at) => {
    const isRange = value.min !== null || value.max !== null;
    if (isRange === (value.in !== null))
      at.fault('A condition is either a list or a range.', 'Write [a, b], or { min: 1, max: 5 }.');
    checkBounds(value.min, value.max, at, ['min', 'max']);
  },
);

const condition: Shape<Condition> = {
  schema: { anyOf: [listedValues.schema, spelledOut.schema] },
  read: (node, at) =>
    node.kind === 'map'
      ? spelledOut.read(node, at)
      : { in: listedValues.read(node, at), min: null, max: null },
};

export const standingOrder: Shape<StandingOrder> = object({
  id: required(name, 'Names the order in the record of each write that it approves.'),
  version: required(name, 'Recorded with the id. Change it when you change the order.'),
  when: withDefault(
    record(condition),
    Object.freeze(Object.create(null)),
    'A list or a range, by field or key column. All must hold.',
  ),
  once_per: withDefault(names, [], 'The order fires once for each set of values of these fields.'),
  max_per_day: optional(integer(1), 'The most writes that the order approves in a day.'),
});
