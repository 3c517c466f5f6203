import { isPlainObject } from '../../common/json.js';
import { WriteRefusal } from '../write-refusal.js';

/**
 * A strict client sends every argument, with null for those that it leaves out. So in a call that has
 * `set_null`, null in `values` is a field left out, and only the fields named there become NULL.
 */
export function withNulls(values: unknown, setNull: readonly string[] | undefined): unknown {
  const given = values ?? {};
  if (setNull === undefined || !isPlainObject(given)) return values;
  const stated = Object.entries(given).filter(([, value]) => value !== null && value !== undefined);
  const [twice] = stated.find(([name]) => setNull.includes(name)) ?? [];
  if (twice !== undefined)
    throw new WriteRefusal('error', 'invalid-arguments', `${twice} has a value, and is in "set_null" too.`);
  return Object.fromEntries([...stated, ...setNull.map((name) => [name, null])]);
}

/** An agent that meant such a null must not go on believing that it has cleared the field. */
export function leftOutWarnings(values: unknown, setNull: readonly string[] | undefined): string[] {
  if (setNull === undefined || !isPlainObject(values)) return [];
  const names = Object.keys(values).filter((name) => values[name] === null && !setNull.includes(name));
  return names.length > 0
    ? [`Left as they are: ${names.join(', ')}. To clear a field, name it in set_null.`]
    : [];
}
