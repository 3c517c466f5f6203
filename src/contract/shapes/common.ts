import {
  type Cursor,
  checked,
  type ExactNumber,
  exactNumber,
  type Key,
  list,
  NOTHING,
  name,
  optional,
  type Path,
  quoted,
  type Shape,
  text,
} from '../../common/yaml/index.js';
import { isInOtherBase } from '../../common/yaml/scalars.js';
import type { FilterValue } from '../contract.js';

export const names = list(name);

/** A dotted name of the given form, such as `schema.table`. */
export function qualified(form: string): Shape<string> {
  return checked(name, (value, at) => {
    const parts = value.split('.');
    if (parts.length < form.split('.').length || parts.includes(''))
      at.fault(
        `${quoted(value)} is not a full name.`,
        `Write it as ${form}. In SQLite and DuckDB the schema is usually main.`,
      );
  });
}

export function nonEmpty<T>(shape: Shape<readonly T[]>, remedy: string): Shape<readonly T[]> {
  return checked(
    shape,
    (items, at) => {
      if (items.length === 0) at.fault('The list is empty.', remedy);
    },
    { minItems: 1 },
  );
}

/** Text or an exact number. A word such as `NO` stays text. */
export const filterValue: Shape<FilterValue> = {
  schema: text.schema,
  read(node, at) {
    if (node.kind !== 'scalar' || node.type !== 'number') return text.read(node, at);
    if (isInOtherBase(node.text) || node.text.includes('_'))
      at.fault(
        `${node.text} is ambiguous: YAML reads it as a number with other digits.`,
        `Write "${node.text}" for text, or a plain decimal number.`,
      );
    return exactNumber.read(node, at);
  },
};

export function notBoth<T>(
  first: keyof T & string,
  second: keyof T & string,
  remedy: string,
): (value: T, at: Cursor) => void {
  return (value, at) => {
    if (value[first] !== null && value[second] !== null)
      at.fault(`${first} and ${second} cannot both be set.`, remedy, second);
  };
}

export const onePrincipalList = notBoth<{ allowed_principals: unknown; blocked_principals: unknown }>(
  'allowed_principals',
  'blocked_principals',
  'Keep one of the two lists.',
);

/** Reports `key`, a lower bound, if it is above the upper one. */
export function checkBounds(
  min: ExactNumber | null,
  max: ExactNumber | null,
  at: Cursor,
  keys: readonly [string, string],
): void {
  if (!min || !max || min.compare(max) <= 0 || at.file.isFaulty([...at.path, keys[1]])) return;
  at.fault(
    `${min} is above ${keys[1]}, ${max}, so nothing can pass.`,
    'Swap or correct the bounds.',
    keys[0],
  );
}

/** For a list whose absence lifts a limit: a key with nothing after it is likely a list that lost its items. */
export function refusingEmpty<T>(key: Key<T>): Key<T> {
  return {
    ...key,
    read(node, at) {
      if (node !== NOTHING && node.kind === 'scalar' && node.type === 'null' && node.text === '')
        at.fault('Nothing is listed.', 'List something, or remove the key.');
      return key.read(node, at);
    },
  };
}

/** Left out or equal to `fallback` it is undefined, so that neither a digest nor a write's hash covers it. */
export function unlessDefault<T>(shape: Shape<T>, description: string, fallback?: T): Key<T | undefined> {
  const key = optional(shape, description);
  return {
    ...key,
    read(node, at) {
      const value = key.read(node, at);
      return value === null || value === fallback ? undefined : value;
    },
  };
}

export function reportRepeats(names: readonly string[], at: Cursor, pathOf: (index: number) => Path): void {
  const seen = new Set<string>();
  for (const [index, name] of names.entries()) {
    if (seen.has(name))
      at.fault(`${quoted(name)} is given twice.`, 'Remove or rename one.', ...pathOf(index));
    seen.add(name);
  }
}

export function mapEntries<T>(
  map: Readonly<Record<string, T>>,
  change: (key: string, value: T) => [string, T],
): Record<string, T> {
  return Object.setPrototypeOf(
    Object.fromEntries(Object.entries(map).map(([key, value]) => change(key, value))),
    null,
  );
}
