import { parseContract } from '../../src/contract/load.js';
import { type Caller, callerOf } from '../../src/policy/caller.js';

const NO_ATTRIBUTES = parseContract({ name: 'any', semantic: {} });

/** A caller with no roles and no attributes, which fits any contract. */
export const callerNamed = (principal: string | null, tenant?: string): Caller =>
  callerOf(NO_ATTRIBUTES, { principal, tenant });

export const ANONYMOUS = callerNamed(null);
