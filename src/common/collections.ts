/** The items under their key, in order. An item with a list of keys is under each of them once. */
export function groupBy<T>(
  items: Iterable<T>,
  keysOf: (item: T) => string | Iterable<string>,
): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  const add = (key: string, item: T): void => {
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  };
  for (const item of items) {
    const keys = keysOf(item);
    if (typeof keys !== 'object' || keys === null) add(keys, item);
    else for (const key of keys) if (groups.get(key)?.at(-1) !== item) add(key, item);
  }
  return groups;
}

/** The groups alone, in the order of their first items. */
export const groupsOf = <T>(items: Iterable<T>, keyOf: (item: T) => string): T[][] => [
  ...groupBy(items, keyOf).values(),
];

/** The first item with each key, in order. */
export function uniqueBy<T>(items: Iterable<T>, keyOf: (item: T) => string): T[] {
  const first = new Map<string, T>();
  for (const item of items) {
    const key = keyOf(item);
    if (!first.has(key)) first.set(key, item);
  }
  return [...first.values()];
}

export const unique = <T>(items: Iterable<T>): T[] => [...new Set(items)];

/** `fields` without those that are null, false, `''` or an empty list. */
export function whenSet<Value>(fields: Readonly<Record<string, Value>>): Record<string, NonNullable<Value>> {
  const set: Record<string, NonNullable<Value>> = {};
  for (const key in fields) {
    const value = fields[key];
    if (value === null || value === undefined || value === false || value === '') continue;
    if (!Array.isArray(value) || value.length > 0) set[key] = value;
  }
  return set;
}
