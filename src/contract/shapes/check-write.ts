// All that can be known of a write without its database.
import { type Cursor, type Path, quoted, suggest } from '../../common/yaml/index.js';
import {
  type DeclaredWrite,
  inStep,
  type StandingOrder,
  splitFrom,
  stepsOf,
  type WrittenStep,
} from '../declared-write.js';
import { checkChange, columnsOf, keysGiven, type Resolve, resolverFor } from './check-change.js';
import { mapEntries, onePrincipalList, reportRepeats } from './common.js';

const MOST_COLUMNS = 2000;
const MOST_STEPS = 50;

/** Reports the write's faults, and returns it with every reference to a column spelt as it was declared. */
export function checkWrite(write: DeclaredWrite, at: Cursor): DeclaredWrite {
  const columns = stepsOf(write).flatMap((step) =>
    columnsOf(step).map((column) => inStep(step.name, column)),
  );
  if (columns.length > MOST_COLUMNS) {
    at.fault(`The write has more than ${MOST_COLUMNS} columns.`, 'Split it into several.', 'fields');
    return write;
  }
  onePrincipalList(write, at);
  reportRepeats(
    write.standing_orders.map(({ id }) => id),
    at,
    (index) => ['standing_orders', index, 'id'],
  );
  const changes = write.steps
    ? { steps: checkSteps(write, write.steps, at) }
    : { fields: checkFroms(checkChange(write, at), [], at) };
  const areKnown = ['fields', 'key', 'steps'].every((key) => !at.file.isFaulty([...at.path, key]));
  const resolve = resolverFor(columns, areKnown, at, write.steps !== undefined);
  const orders = write.standing_orders.map((order, index) =>
    checkOrder(order, ['standing_orders', index], resolve, at),
  );
  return { ...write, ...changes, standing_orders: orders };
}

function checkSteps(write: DeclaredWrite, steps: readonly WrittenStep[], at: Cursor): WrittenStep[] {
  for (const key of keysGiven(write))
    at.fault(`A write with steps has no ${key} of its own.`, 'Move it into a step.', key);
  if (steps.length > MOST_STEPS)
    at.fault(`The write has more than ${MOST_STEPS} steps.`, 'Split it into several.', 'steps');
  reportRepeats(
    steps.map(({ name }) => name.toLowerCase()),
    at,
    (index) => ['steps', index, 'name'],
  );
  return steps.map((step, index) => {
    const atStep = at.within('steps', index);
    return { ...step, fields: checkFroms(checkChange(step, atStep), steps.slice(0, index), atStep) };
  });
}

function checkFroms(
  fields: WrittenStep['fields'],
  earlier: readonly WrittenStep[],
  at: Cursor,
): WrittenStep['fields'] {
  return mapEntries(fields, (column, field) => {
    for (const needed of Object.values(field.source?.match ?? {})) {
      const { now, from, relative, generated } = fields[needed] ?? {};
      if (now || from || relative || generated)
        at.fault(
          `${needed} has no value until the write runs.`,
          'Match on another field.',
          'fields',
          column,
          'source',
        );
    }
    const path = ['fields', column, 'from'];
    if (field.from === undefined || at.file.isFaulty([...at.path, ...path])) return [column, field];
    const [name, taken] = splitFrom(field.from);
    const step = earlier.find((each) => each.name.toLowerCase() === name.toLowerCase());
    const names = earlier.map((each) => each.name);
    if (!step)
      at.fault(
        `No earlier step is called ${quoted(name)}.`,
        names.length > 0 ? suggest(name, names) : 'Put that step first.',
        ...path,
      );
    else if (step.max_rows !== undefined || step.operation === 'call')
      at.fault(
        `The step ${step.name} does not have exactly one row.`,
        'Take it from a step that has.',
        ...path,
      );
    return [column, { ...field, from: inStep(step?.name ?? name, taken) }];
  });
}

function checkOrder(order: StandingOrder, path: Path, resolve: Resolve, at: Cursor): StandingOrder {
  const written = Object.keys(order.when);
  const columns = written.map((column) => resolve(column, ...path, 'when', column));
  reportRepeats(columns, at, (index) => [...path, 'when', written[index] ?? '']);
  const when = mapEntries(order.when, (name, condition) => [resolve(name, ...path, 'when', name), condition]);
  const oncePer = order.once_per.map((column, index) => resolve(column, ...path, 'once_per', index));
  reportRepeats(oncePer, at, (index) => [...path, 'once_per', index]);
  return { ...order, when, once_per: oncePer };
}
