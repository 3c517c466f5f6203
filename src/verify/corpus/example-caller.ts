// Whom an example is certified for, and whether an attempt ran as that caller.
import { type Caller, canonicalValue } from '../../policy/caller.js';
import type { Example } from './example.js';

/** What an attempt says of its caller. A key at its default is left out. */
export interface RecordedCaller {
  /** Without it, the host vouches for the caller. */
  readonly principal?: string | null | undefined;
  readonly tenant?: string | undefined;
  readonly roles?: Caller['roles'] | undefined;
  readonly attributes?: Caller['attributes'] | undefined;
}

export const exampleCaller = ({ principal, tenant, roles, attributes }: Example): RecordedCaller => ({
  principal,
  tenant: tenant ?? undefined,
  roles,
  attributes,
});

export const recordedCaller = ({ principal, tenant, roles, attributes }: Caller): RecordedCaller => ({
  principal,
  ...(tenant !== 'default' && { tenant }),
  ...(roles.length > 0 && { roles }),
  ...(Object.keys(attributes).length > 0 && { attributes }),
});

const distinct = (texts: readonly string[]): string[] => [...new Set(texts)].sort();

/** Grading has no contract to give the types, so whatever looks like a UUID is compared as one. */
function grantsOf({ roles = [], attributes = {} }: RecordedCaller): string[] {
  const pairs = Object.entries(attributes).flatMap(([name, values]) =>
    values.map((value) => `${name}=${canonicalValue(value, 'uuid') ?? value}`),
  );
  return [...distinct(roles).map((role) => `the role ${role}`), ...distinct(pairs)];
}

export function describeCaller(caller: RecordedCaller): string {
  const { principal, tenant } = caller;
  const grants = grantsOf(caller);
  const name = `${principal ?? 'an anonymous caller'}${tenant === undefined ? '' : ` of ${tenant}`}`;
  return grants.length > 0 ? `${name} with ${grants.join(', ')}` : name;
}

const hasSameGrants = (example: Example, ran: RecordedCaller): boolean =>
  JSON.stringify(grantsOf(exampleCaller(example))) === JSON.stringify(grantsOf(ran));

const isInTenant = ({ tenant }: Example, ran: RecordedCaller): boolean =>
  tenant === null || tenant === (ran.tenant ?? 'default');

export const isExactlyFor = (example: Example, ran: RecordedCaller): boolean =>
  example.principal === (ran.principal ?? null) && isInTenant(example, ran) && hasSameGrants(example, ran);

/** An example that says nothing of its caller holds for any, and one that gives no principal for any principal. */
export function holdsFor(example: Example, ran: RecordedCaller): boolean {
  const { principal } = example;
  if (!isInTenant(example, ran)) return false;
  if (principal === null) return grantsOf(exampleCaller(example)).length === 0 || hasSameGrants(example, ran);
  return principal === ran.principal && hasSameGrants(example, ran);
}
