import type { BoundQuery } from '../../sql/bind/bound-query.js';
import type { Catalog } from '../../sql/catalog.js';
import { dotted, type Report } from '../report.js';

/** Lower-cased names that pass besides the built-in ones. */
export interface Permitted {
  /** By the contract. */
  readonly allowed: ReadonlySet<string>;
  readonly functions: ReadonlySet<string>;
  readonly types: ReadonlySet<string>;
}

export function permittedNames(allowedFunctions: readonly string[], catalog: Catalog | null): Permitted {
  const allowed = new Set(allowedFunctions.map((name) => name.toLowerCase()));
  return {
    allowed,
    functions: new Set([...allowed, ...(catalog?.safeFunctions ?? [])]),
    types: new Set([...allowed, ...(catalog?.safeTypes ?? [])]),
  };
}

const typeKey = (name: string): string => name.replace(/"|\[\]$/g, '').toLowerCase();

const REMEDY = "The contract's owner can add it to semantic.allowed_functions.";

export function checkFunctions(bound: BoundQuery, permitted: Permitted, report: Report): void {
  for (const call of bound.foreignCalls) {
    const name = dotted([...call.qualifier, call.name]);
    if (permitted.functions.has(name.toLowerCase())) continue;
    const cause =
      'It is not a built-in function known to be safe, or the database defines its own of that name.';
    report.refuse('function-not-allowed', `Function not allowed: ${name}. ${cause} ${REMEDY}`, call.start);
  }
  for (const { name, start } of bound.hiddenCalls) {
    // `t.hstore` would hand a function a whole row, which no check has counted as read.
    if (permitted.allowed.has(name.toLowerCase())) continue;
    const cause = 'No such column is known, so the database would call the function of that name.';
    report.refuse(
      'function-not-allowed',
      `Function not allowed: ${name}. ${cause} Name a column instead.`,
      start,
    );
  }
  for (const { type, start } of bound.foreignCasts) {
    if (permitted.types.has(typeKey(type.sql))) continue;
    report.refuse(
      'type-not-allowed',
      `Type not allowed: ${type.sql}. Cast to a built-in type. ${REMEDY}`,
      start,
    );
  }
}
