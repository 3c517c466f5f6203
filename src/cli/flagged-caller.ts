import { nearest } from '../common/fuzzy/nearest.js';
import type { Contract } from '../contract/contract.js';
import { namedRoles } from '../contract/named-roles.js';
import { type Caller, callerOf } from '../policy/caller.js';
import { type CallerFlags, claimsOf } from './caller-flags.js';
import { warn } from './warn.js';

/** The caller that a command's flags describe. It throws a `CallerError`, and warns of a role that looks misspelt. */
export function flaggedCaller(contract: Contract, flags: CallerFlags): Caller {
  const caller = callerOf(contract, claimsOf(flags));
  const named = namedRoles(contract);
  for (const role of caller.roles) {
    const meant = named.has(role) ? undefined : nearest(role, [...named]);
    if (meant) warn(`The contract does not name the role ${JSON.stringify(role)}. Did you mean "${meant}"?`);
  }
  return caller;
}
