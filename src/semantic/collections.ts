/** The items under each of their keys, in order. */
export function groupBy<T>(items: Iterable<T>, keysOf: (item: T) => Iterable<string>): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items)
    for (const key of keysOf(item)) {
      const group = groups.get(key);
      if (!group) groups.set(key, [item]);
      else if (group.at(-1) !== item) group.push(item);
    }
  return groups;
}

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
