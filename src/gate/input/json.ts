import type { Json } from '../../common/json.js';
import { isPlainObject } from '../../common/json.js';
import { notJson } from '../../protocol/canonical.js';
import { refuseNumericMoney } from '../../protocol/money.js';
import { CallerError } from '../../protocol/refusal.js';
import { LIMITS, limitExceeded } from './limits.js';

type LengthLimit = 'valueLength' | 'recordLength';

interface Walk {
  readonly what: string;
  readonly limit: LengthLimit;
  readonly maxDepth: number;
  readonly ancestors: unknown[];
  room: number;
}

/** Checks that every store would keep `value` as it is, and that it is within the limits. */
export function checkJson(value: unknown, what: string, limit: LengthLimit): asserts value is Json {
  // Records wrap values in a few levels of their own.
  const maxDepth = limit === 'valueLength' ? LIMITS.nesting : LIMITS.nesting + 8;
  if (value !== null) visit(value, { what, limit, maxDepth, ancestors: [], room: LIMITS[limit] });
}

function visit(item: unknown, walk: Walk): void {
  if (typeof item === 'string') walk.room -= item.length + 2;
  else if (item === null || typeof item === 'boolean') walk.room -= 4;
  else if (typeof item === 'number' && Number.isFinite(item)) walk.room -= `${item}`.length;
  else visitCollection(item, walk);
  if (walk.room < 0) throw limitExceeded(walk.what, walk.limit);
}

function visitCollection(item: unknown, walk: Walk): void {
  const { ancestors, what } = walk;
  if (ancestors.length >= walk.maxDepth)
    throw ancestors.includes(item)
      ? new CallerError(`${what} must be JSON, but holds a cycle.`)
      : limitExceeded(what, 'nesting');
  ancestors.push(item);
  walk.room -= 2;
  if (Array.isArray(item)) for (const element of item) visit(element, walk);
  else if (isPlainObject(item)) {
    for (const key in item) {
      const member = item[key];
      walk.room -= key.length + 3;
      if (member !== undefined) visit(member, walk);
    }
  } else throw notJson(item, what);
  ancestors.pop();
}

/** Returns a copy, so that the caller cannot change a value once it is sworn to. */
export function checkFieldValue(value: unknown, name: string): Json {
  const what = `The value of "${name}"`;
  checkJson(value, what, 'valueLength');
  refuseNumericMoney(value, what);
  return typeof value === 'object' && value !== null ? JSON.parse(JSON.stringify(value)) : value;
}
