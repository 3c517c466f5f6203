// The reasons for which a table is closed, worded for the caller and for the operator.
import { formatFault } from '../../common/yaml/index.js';
import type { Place } from '../../contract/places.js';
import { fullName, type TableName } from '../../sql/catalog.js';
import type { Breakage } from '../compile/compiler.js';
import type { Closure } from '../table-policy.js';

const ASK_OWNER = "The contract's owner can see why with `countersign access`.";

export const unbound = (table: TableName, { fault }: Breakage): Closure => ({
  code: 'table-closed',
  message: `${fullName(table)} is closed until the contract is corrected: the database has changed under its rules. Tell the contract's owner.`,
  cause: formatFault(fault),
  place: fault,
  uncovered: false,
});

export const uncovered = (table: TableName, cause: string, place: Place | null): Closure => ({
  code: 'table-closed',
  message: `${fullName(table)} is closed: the contract does not say what of it you may see. ${ASK_OWNER}`,
  cause,
  place,
  uncovered: true,
});

export const tangled = (table: TableName, most: number, place: Place | null): Closure => ({
  code: 'table-closed',
  message: `${fullName(table)} is closed: its policy is too large to run. ${ASK_OWNER}`,
  cause: `Its "through" chains come to over ${most} subqueries. Give a table on the way one entry, or a "where".`,
  place,
  uncovered: false,
});

/** `lacks` says what each entry wants of the caller. */
export function ungranted(table: TableName, lacks: readonly string[], place: Place | null): Closure {
  const cause = `It takes ${lacks.slice(0, 10).join(', or ')}.`;
  return {
    code: 'no-rows-granted',
    message: `No rows of ${fullName(table)} are granted to you, which does not mean that there are none. ${cause}`,
    cause,
    place,
    uncovered: false,
  };
}

export function unlisted(table: TableName, column: string, place: Place): Closure {
  const cause = `The rule lists no values of ${column} for this principal.`;
  const message = `No rows of ${fullName(table)} are open to you. ${cause}`;
  return { code: 'principal-not-listed', message, cause, place, uncovered: false };
}
