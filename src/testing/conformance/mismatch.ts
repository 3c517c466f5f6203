import { isPlainObject } from '../../common/json.js';
import { canonicalJson } from '../../protocol/canonical.js';

export interface Mismatch {
  /** A path such as `card.fields[1].kind`. */
  readonly at: string;
  readonly expected: unknown;
  readonly actual: unknown;
}

/** Under these keys only what is stated is checked. Any other value is compared whole. */
const MATCHERS = new Set([
  'entry',
  'superseded',
  'card',
  'store',
  'expired',
  'page',
  'affidavit',
  'amendedAffidavit',
  'lineage',
  'outcome',
  'modelOutput',
]);
const LISTS_BY_NAME = new Set(['fields', 'presentation']);
const MENTIONS = new Set(['telemetry', 'telemetryAbsent', 'warningsContain']);

export function differs(at: string, expected: unknown, actual: unknown): Mismatch[] {
  const same = actual !== undefined && canonicalJson(expected) === canonicalJson(actual);
  return same ? [] : [{ at, expected, actual: actual ?? null }];
}

export function lacks(at: string, part: string, text: string): Mismatch[] {
  return text.includes(part) ? [] : [{ at, expected: part, actual: text }];
}

/** Compares the keys that `matcher` states. */
export function match(at: string, matcher: unknown, actual: unknown): Mismatch[] {
  if (!isPlainObject(matcher) || !isPlainObject(actual)) return differs(at, matcher, actual);
  return Object.entries(matcher).flatMap(([key, expected]) => {
    const [path, found] = [at === '' ? key : `${at}.${key}`, actual[key]];
    if (MATCHERS.has(key)) return match(path, expected, found);
    if (key === 'messageContains') return lacks(path, String(expected), String(found ?? ''));
    if (LISTS_BY_NAME.has(key) && at !== 'modelOutput' && Array.isArray(expected) && Array.isArray(found))
      return matchByName(path, expected, found);
    if (key === 'warningsContain' && Array.isArray(expected))
      return expected.flatMap((part) => lacks(path, part, String(found)));
    if (expected === '@some' && at.endsWith('.lineage') && found !== null) return [];
    return differs(path, expected, found);
  });
}

function matchByName(
  at: string,
  expected: readonly { name: string }[],
  actual: readonly { name: string }[],
): Mismatch[] {
  const names = differs(
    at,
    expected.map(({ name }) => name),
    actual.map(({ name }) => name),
  );
  return names.length > 0
    ? names
    : expected.flatMap((item, index) => match(`${at}[${index}]`, item, actual[index]));
}

/** Whether a matcher could ever fail. */
export function statesAFact(matcher: object): boolean {
  return Object.entries(matcher).some(([key, value]) => {
    if (MENTIONS.has(key)) return Array.isArray(value) && value.length > 0;
    return MATCHERS.has(key) && isPlainObject(value) ? statesAFact(value) : true;
  });
}
