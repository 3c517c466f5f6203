// Who is asking. It is made once, at the door, and never from a tool's argument.
import { SetupError } from '../common/setup-error.js';
import { formatFault, suggest } from '../common/yaml/index.js';
import type { Attribute, AttributeType } from '../contract/access-section.js';
import type { Contract, PrincipalScope } from '../contract/contract.js';
import { placeOf } from '../contract/places.js';

export interface Caller {
  /** Null is anonymous. */
  readonly principal: string | null;
  readonly tenant: string;
  /** Sorted, with no repeats. */
  readonly roles: readonly string[];
  /** Each value as canonical text. No list is empty, and an attribute that is not a list has one value. */
  readonly attributes: Readonly<Record<string, readonly string[]>>;
  /** Equal only for callers that are alike in all of the above. Whatever is kept for a caller is kept by it. */
  readonly key: string;
}

export type AttributeValue = string | number | bigint;

/** What a way in knows of a caller. */
export interface CallerClaims {
  readonly principal?: string | null | undefined;
  readonly tenant?: string | undefined;
  readonly roles?: readonly string[] | undefined;
  /** Null, undefined and an empty list all mean that the caller lacks the attribute. */
  readonly attributes?:
    | Readonly<Record<string, AttributeValue | readonly AttributeValue[] | null | undefined>>
    | undefined;
}

/** A caller's roles or attributes do not fit the contract. */
export class CallerError extends SetupError {
  override name = 'CallerError';
}

export const CALLER_LIMITS = { roles: 1000, values: 10_000, characters: 1000 } as const;

/** Checks the claims against the contract's `callers`. It throws a `CallerError`. */
export function callerOf(contract: Contract, claims: CallerClaims = {}): Caller {
  const { tenant = 'default', roles: givenRoles = [], attributes: given = {} } = claims;
  const principal = claims.principal || null;
  if (typeof tenant !== 'string' || tenant.trim() === '')
    throw new TypeError('tenant must be text that is not blank.');
  if (principal !== null && typeof principal !== 'string')
    throw new TypeError('principal must be text or null.');
  if (!Array.isArray(givenRoles) || givenRoles.some((role) => typeof role !== 'string'))
    throw new CallerError('roles must be a list of names.');
  if (givenRoles.length > CALLER_LIMITS.roles)
    throw new CallerError(`A caller may have at most ${CALLER_LIMITS.roles} roles.`);
  if (typeof given !== 'object' || given === null || Array.isArray(given) || given instanceof Map)
    throw new CallerError('attributes must be an object, with a value or a list of values for each name.');
  const roles = [...new Set(givenRoles)].sort();
  const attributes: Record<string, readonly string[]> = Object.create(null);
  for (const name of Object.keys(given).sort()) {
    const values = attributeValues(contract, name, given[name]);
    if (values.length > 0) attributes[name] = values;
  }
  return {
    principal,
    tenant,
    roles,
    attributes,
    key: JSON.stringify([principal, tenant, roles, attributes]),
  };
}

const EXPECTED: Readonly<Record<AttributeType, string>> = {
  text: `text of 1 to ${CALLER_LIMITS.characters} characters`,
  integer: 'a whole number of at most 64 bits',
  uuid: 'a UUID',
};

function attributeValues(contract: Contract, name: string, given: unknown): string[] {
  const declared = contract.callers?.attributes ?? {};
  const refusal = (message: string, remedy: string): CallerError =>
    new CallerError(formatFault({ ...placeOf(contract, ['callers', 'attributes', name]), message, remedy }));
  if (!Object.hasOwn(declared, name)) {
    const known = Object.keys(declared);
    const remedy = known.length > 0 ? suggest(name, known) : 'Declare it, or leave it out.';
    throw refusal(`The contract declares no attribute ${brief(name)}.`, remedy);
  }
  const { type, list } = declared[name] as Attribute;
  const items: readonly unknown[] = Array.isArray(given) ? given : given == null ? [] : [given];
  if (items.length > CALLER_LIMITS.values)
    throw refusal(`The caller has over ${CALLER_LIMITS.values} values.`, 'Keep them in a table instead.');
  const values = new Set<string>();
  for (const item of items) {
    const value = canonicalValue(item, type);
    if (value === null) throw refusal(`The caller's value is ${brief(item)}.`, `Give ${EXPECTED[type]}.`);
    values.add(value);
  }
  if (values.size > 1 && !list)
    throw refusal(`The caller has ${values.size} values.`, 'Give one, or declare it with "list: true".');
  return [...values].sort();
}

const brief = (value: unknown): string =>
  typeof value === 'string'
    ? JSON.stringify(value.slice(0, 60))
    : typeof value === 'object' && value !== null
      ? 'a list or an object'
      : String(value);

/** The one spelling of a value of this type, or null if it is not one. */
export function canonicalValue(value: unknown, type: AttributeType): string | null {
  if (type === 'integer') {
    const text = typeof value === 'bigint' || Number.isSafeInteger(value) ? String(value) : value;
    if (typeof text !== 'string' || !/^(0|-?[1-9]\d{0,19})$/.test(text)) return null;
    return BigInt(text) >= -(2n ** 63n) && BigInt(text) < 2n ** 64n ? text : null;
  }
  if (typeof value !== 'string') return null;
  if (type === 'uuid')
    return /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i.test(value) ? value.toLowerCase() : null;
  // An engine would stop reading at a NUL, and a driver would replace half a surrogate pair.
  const isSound =
    value !== '' && value.length <= CALLER_LIMITS.characters && !/[\0\p{Surrogate}]/u.test(value);
  return isSound ? value : null;
}

/** Either allowing list admits. With a list of blocked principals, a caller must be identified. */
export function inScope(
  scope: PrincipalScope,
  { principal, roles }: Pick<Caller, 'principal' | 'roles'>,
): boolean {
  const { allowed_principals: allowed, allowed_roles: allowedRoles, blocked_principals: blocked } = scope;
  if (blocked && (principal === null || blocked.includes(principal))) return false;
  if (!allowed && !allowedRoles) return true;
  return (principal !== null && allowed?.includes(principal) === true) || hasAny(roles, allowedRoles);
}

export const hasAny = (roles: readonly string[], wanted: readonly string[] | undefined): boolean =>
  wanted?.some((role) => roles.includes(role)) === true;
