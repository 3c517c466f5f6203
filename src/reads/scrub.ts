import type { EngineError } from '../engines/engine-error.js';
import type { Access } from '../policy/access.js';

const WITHHELD =
  'The database could not run the query. Its message is withheld, because it may quote data that you may not read. Look for a cast, a division or a function that fails on some values.';

export const hasRules = (access: Access): boolean => access.hasRowRules || access.hasColumnRules;

/** An engine may evaluate a cast before the tenant filter, and quote another tenant's value when it fails. */
export function scrubbedMessage(error: EngineError, access: Access): string {
  return hasRules(access) ? (withoutValues(error) ?? WITHHELD) : error.message;
}

/** As much of a message as can quote no stored value, or null. */
export function withoutValues(error: Pick<EngineError, 'fault' | 'message'>): string | null {
  switch (error.fault) {
    case 'timeout':
    case 'cancelled':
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
