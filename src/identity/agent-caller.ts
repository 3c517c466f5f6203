// Where an agent's credential meets a contract.
import type { Contract } from '../contract/contract.js';
import { namedRoles } from '../contract/named-roles.js';
import { CALLER_LIMITS, type Caller, type CallerClaims, CallerError, callerOf } from '../policy/caller.js';
import type { Identity } from './identity.js';

/** Its message is fit for the bearer. Its `cause`, if it has one, names the contract's file and line. */
export class UnfitCredential extends Error {
  override name = 'UnfitCredential';
}

/** A JWT may serve several contracts, so an attribute that this one does not declare is ignored. */
export function agentCaller(contract: Contract, agent: Identity): Caller {
  const { name: principal, tenant, roles } = agent;
  const { contracts = [contract.name] } = agent;
  if (contracts.length !== 1 || contracts[0] !== contract.name)
    throw new UnfitCredential(
      `${contracts.length === 1 ? 'This token is for another contract.' : 'This token names no contract, and its Docket serves several.'} Make one for this gateway with "countersign token create --agent NAME --contract FILE".`,
    );
  // A role can bring a caller under a rule, so one that cannot be read is not passed over.
  if (agent.hasUnreadRoles && namedRoles(contract).size > 0)
    throw new UnfitCredential(
      `This JWT's claim ${contract.callers?.roles_claim ?? 'roles'} must be a role's name, or a list of names.`,
    );
  const declared = contract.callers?.attributes ?? {};
  const pairs = Object.entries(agent.attributes).filter(([name]) => Object.hasOwn(declared, name));
  try {
    return callerOf(contract, { principal, tenant, roles, attributes: attributesOf(pairs) });
  } catch (cause) {
    if (!(cause instanceof CallerError)) throw cause;
    const [name] = pairs.find((pair) => !fits(contract, pair)) ?? [];
    const attribute = name === undefined ? undefined : declared[name];
    const fault = attribute
      ? `attribute ${name} must be ${attribute.list ? 'a list of values' : 'one value'} of type ${attribute.type}`
      : `roles must be at most ${CALLER_LIMITS.roles}`;
    throw new UnfitCredential(`This credential's ${fault}. Ask for a new one.`, { cause });
  }
}

type Pair = readonly [name: string, value: unknown];

const attributesOf = (pairs: readonly Pair[]): CallerClaims['attributes'] =>
  Object.fromEntries(pairs) as CallerClaims['attributes'];

function fits(contract: Contract, pair: Pair): boolean {
  try {
    callerOf(contract, { attributes: attributesOf([pair]) });
    return true;
  } catch {
    return false;
  }
}
