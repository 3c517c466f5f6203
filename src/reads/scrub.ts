import { SetupError } from '../common/setup-error.js';
import type { EngineError } from '../engines/engine-error.js';
import type { Access } from '../policy/access.js';
import type { Caller } from '../policy/caller.js';

const WITHHELD =
  'The database could not run the query. Its message is withheld, because it may quote data that you may not read. Look for a cast, a division or a function that fails on some values.';

const SHORT_OF_ROOM =
  'The database ran short of memory or disk. Ask for less: filter sooner, or sort and group fewer rows.';

/** From a quote, a bracket, a digit or a second line on. A value can also stand bare, after an engine's "… Error: ". */
const VALUE_ONWARDS = /(?:["'`([{\d\n]|(?<=Invalid Input Error: |(?<!Error): )).*/s;

export const hasRules = (access: Access): boolean => access.hasRowRules || access.hasColumnRules;

/** An engine may evaluate a cast before the tenant filter, and quote another tenant's value when it fails. */
export function scrubbedMessage(error: EngineError, access: Access): string {
  if (!hasRules(access)) return error.message;
  return withoutValues(error) ?? (error.fault === 'resources' ? SHORT_OF_ROOM : WITHHELD);
}

/** What the operator is told of a failure. A log holds no values, so its words stop where one could begin. */
export function operatorNotice(error: EngineError, { principal }: Caller): Error {
  const words = withoutValues(error) ?? error.message.replace(VALUE_ONWARDS, '…');
  const whose = principal ?? 'an anonymous caller';
  return new SetupError(`A query of ${whose} failed (${error.fault}): ${words}`, { cause: error });
}

/** As much of a message as can quote no stored value, or null. */
export function withoutValues(error: Pick<EngineError, 'fault' | 'message'>): string | null {
  switch (error.fault) {
    case 'timeout':
    case 'cancelled':
    case 'busy':
    case 'connection':
    case 'read-only':
      return error.message;
    case 'invalid':
    case 'permission':
      // Later lines suggest other names, among them columns that the caller may not know of.
      return error.message.split('\n', 1)[0] ?? null;
    default:
      return null;
  }
}
