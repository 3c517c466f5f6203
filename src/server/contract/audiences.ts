// The page is drawn by asking the policy about stand-ins for every kind of agent that the contract tells apart.

import { uniqueBy } from '../../common/collections.js';
import type { AttributeType } from '../../contract/access-section.js';
import type { Contract } from '../../contract/contract.js';
import { namedRoles } from '../../contract/named-roles.js';
import { type Caller, callerOf } from '../../policy/caller.js';
import type { Term } from '../api-types.js';
import { listed } from './wording.js';

const SAMPLES: Readonly<Record<AttributeType, string>> = {
  text: 'x',
  integer: '8070605040302010',
  uuid: '80706050-4030-4010-8000-000000000000',
};

interface Audience {
  readonly who: string;
  /** Set if it is a single role, so that roles which fare alike can share a line. */
  readonly role?: string;
  /** It combines others, and is worth a line only if that gives something new. */
  readonly isMixture?: boolean;
  readonly callers: readonly Caller[];
}

/** The first is the agent that the contract does not single out. */
export type Audiences = readonly [Audience, ...Audience[]];

/** One principal for each way in which the contract's lists name some. */
function namedPrincipals({ semantic, writes }: Contract): string[] {
  const lists = [
    ...[...semantic.allowed_tables, ...semantic.rules, ...writes].map(
      (scope) => scope.allowed_principals ?? scope.blocked_principals ?? [],
    ),
    ...semantic.rules.map((rule) =>
      Object.keys(rule.query_check?.required_filter_values?.values_by_principal ?? {}),
    ),
  ];
  const places = new Map<string, string>();
  for (const [place, names] of lists.entries())
    for (const name of names) places.set(name, `${places.get(name) ?? ''} ${place}`);
  return uniqueBy([...places], ([, where]) => where).map(([name]) => name);
}

/** With a `role`, only agents that hold it and no other. Each has every attribute that the contract declares. */
export function audiencesOf(contract: Contract, tenant: string, role: string | undefined): Audiences {
  const declared = Object.entries(contract.callers?.attributes ?? {});
  const attributes = Object.fromEntries(declared.map(([name, { type }]) => [name, SAMPLES[type]]));
  const holding = (roles: readonly string[], principals: readonly (string | null)[]): Caller[] =>
    principals.map((principal) => callerOf(contract, { principal, tenant, roles, attributes }));
  // A policy may read the principal as a number or as a UUID.
  const strangers = [SAMPLES.integer, SAMPLES.uuid];
  const named = (roles: readonly string[], who: string, isMixture = false): Audience[] =>
    namedPrincipals(contract).map((name) => ({ who, isMixture, callers: holding(roles, [name]) }));
  if (role !== undefined)
    return [
      { who: 'agent with this role', callers: holding([role], strangers) },
      ...named([role], 'Some named agents'),
    ];
  const roles = [...namedRoles(contract)];
  return [
    { who: 'agent', callers: holding([], strangers) },
    ...roles.map((each) => ({ who: each, role: each, callers: holding([each], strangers) })),
    ...named([], 'Some named agents'),
    { who: 'An agent with no name', callers: holding([], [null]) },
    { who: 'With several roles', isMixture: true, callers: holding(roles, strangers) },
    ...named(roles, 'Some named agents with a role', true),
  ];
}

/** What a caller gets. Where an audience's stand-ins differ, the one with the highest `rank` speaks for it. */
export interface Answer {
  readonly says: string;
  readonly rank: number;
}

/** A line for each audience that fares otherwise than the rest, and then one for the rest. */
export function byAudience([rest, ...others]: Audiences, ask: (caller: Caller) => Answer): Term[] {
  const answerFor = ({ callers }: Audience): string =>
    callers.map(ask).reduce((best, each) => (each.rank > best.rank ? each : best)).says;
  const usual = answerFor(rest);
  const lines = new Map<string, { audiences: Audience[]; says: string }>();
  const said = new Set([usual]);
  for (const audience of others) {
    const says = answerFor(audience);
    if (audience.isMixture ? said.has(says) : says === usual) continue;
    said.add(says);
    const key = JSON.stringify([audience.role === undefined && audience.who, says]);
    lines.set(key, { audiences: [...(lines.get(key)?.audiences ?? []), audience], says });
  }
  const exceptions = [...lines.values()].map(({ audiences, says }) => {
    const roles = audiences.flatMap(({ role }) => role ?? []);
    return {
      about: roles.length > 0 ? `With the role ${listed(roles, 'or')}` : (audiences[0]?.who ?? ''),
      says,
    };
  });
  return [...exceptions, { about: `${lines.size > 0 ? 'Any other' : 'Every'} ${rest.who}`, says: usual }];
}
