import { hash } from 'node:crypto';
import type { Caller } from '../policy/caller.js';

/** A principal keeps its budget when its roles change. With no principal, they are all that tells callers apart. */
export function budgetKey(contractName: string, caller: Caller, conversationId: string | undefined): string {
  const { tenant, principal, roles, attributes } = caller;
  const parts = [tenant, contractName, principal, conversationId ?? null];
  const isToldApartByClaims = principal === null && roles.length + Object.keys(attributes).length > 0;
  return JSON.stringify(isToldApartByClaims ? [...parts, hash('sha256', caller.key)] : parts);
}
