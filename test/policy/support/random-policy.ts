// A random policy and a caller, as plain data, and the contract that says the same.
import { parseContract } from '../../../src/contract/load.js';
import { rule } from '../../guard/support/shop.js';
import type { Random } from '../../support/random.js';
import {
  ATTRIBUTES,
  type Attributes,
  type Condition,
  EVERY_ROW,
  ON_STORE,
  ON_TENANT,
  randomCondition,
} from './conditions.js';
import { MASKABLE, type Mask } from './masks.js';
import { OTHER_TENANTS, TOKENS } from './random-rows.js';
import { READABLE, REFERENCES, type Reference, type Table } from './tables.js';

export interface Entry {
  /** With `column`, every table that has it. */
  readonly table: Table | '*';
  readonly column?: string;
  readonly roles?: readonly string[] | undefined;
  readonly where?: Condition | undefined;
  readonly through?: Reference;
}

export interface Policy {
  readonly entries: readonly Entry[];
  readonly shared: readonly Table[];
  readonly masks: readonly { table: Table; column: string; mask: Mask; exceptRoles: string[] }[];
  /** Under `required_filter_values`, which lists `pinnedTenants` for the caller. */
  readonly pinned: readonly Table[];
  readonly pinnedTenants: readonly string[];
  /** Of `customers`. */
  readonly blocked: readonly string[];
  /** Whether subqueries in `where` write a table's schema. */
  readonly qualifies: boolean;
  readonly roles: readonly string[];
  readonly attributes: Attributes;
}

const ROLES = ['clerk', 'manager', 'auditor'];

function randomCaller(random: Random, spelling: string) {
  const optional = Object.entries({
    org: [spelling],
    orgs: [spelling, ...random.some(OTHER_TENANTS, 0.5)],
    store_ids: [1 + random.below(2), ...random.some([3, 4, 9], 0.4)],
    customer_id: [1 + random.below(4)],
    token: [random.pick(TOKENS)],
    tokens: random.several(1, 2, () => random.pick(TOKENS)),
  });
  return {
    roles: random.some(ROLES, 0.6),
    attributes: {
      principal: [spelling],
      tenant: [spelling],
      ...Object.fromEntries(random.some(optional, 0.9)),
    },
  };
}

function randomEntries(random: Random, table: Table): Entry[] {
  const references = REFERENCES.filter(({ from }) => from === table);
  return random.several(1, random.pick([1, 1, 3]), (index) => {
    const roles = random.chance(index > 0 ? 0.6 : 0.1)
      ? random.several(1, 2, () => random.pick(ROLES))
      : null;
    const scope = { table, roles: roles ? [...new Set(roles)] : undefined };
    if (random.chance(0.05)) return { ...scope, where: EVERY_ROW };
    if (references.length === 0 || random.chance(0.25))
      return { ...scope, where: randomCondition(random, table) };
    const through = random.chance(0.6) ? (references[0] as Reference) : random.pick(references);
    return { ...scope, through, where: random.chance(0.15) ? randomCondition(random, table) : undefined };
  });
}

/** `spelling` is the caller's own tenant, and its principal too. */
export function randomPolicy(random: Random, spelling: string): Policy {
  const shared = READABLE.filter((table) => random.chance(table === 'products' ? 0.8 : 0.03));
  const entries: Entry[] = [];
  const sharesTenants = shared.includes('customers') || shared.includes('orders');
  if (!sharesTenants && random.chance(0.25))
    entries.push(
      random.chance(0.8)
        ? { table: '*', column: 'tenant', where: random.pick(ON_TENANT) }
        : { table: '*', column: 'store', where: random.pick(ON_STORE) },
    );
  const isCovered = entries.length > 0;
  for (const table of READABLE) {
    const hasTenant = table === 'customers' || table === 'orders';
    // A table that `through` leads to must be covered, or the contract does not load.
    const isLeftOut = random.chance(isCovered && hasTenant ? 0.7 : table === 'notes' ? 0.05 : 0);
    if (!shared.includes(table) && !isLeftOut) entries.push(...randomEntries(random, table));
  }
  return {
    entries,
    shared,
    masks: random.some(MASKABLE, random.pick([0, 0, 0.25, 0.6])).map(([table, column, masks]) => ({
      table,
      column,
      mask: random.pick(masks),
      exceptRoles: random.some(ROLES, 0.1),
    })),
    pinned: sharesTenants ? [] : random.some(['customers', 'orders'] as const, random.pick([0, 0, 0, 0.7])),
    pinnedTenants: [spelling, ...random.some(OTHER_TENANTS, 0.3)],
    blocked: random.chance(0.25) ? ['ssn'] : [],
    qualifies: random.chance(0.5),
    ...randomCaller(random, spelling),
  };
}

/** The released rules alone, with no `access`. */
export const randomRules = (random: Random, spelling: string): Policy => ({
  entries: [],
  shared: [],
  masks: [],
  pinned: ['customers', 'orders'],
  pinnedTenants: [spelling, ...random.some(OTHER_TENANTS, 0.3)],
  blocked: ['ssn', ...random.some(['name', 'phone'], 0.3)],
  qualifies: false,
  roles: [],
  attributes: { principal: [spelling], tenant: [spelling] },
});

export function contractSource(policy: Policy, schema: string) {
  const { entries, shared, masks, pinned, pinnedTenants, blocked, qualifies, attributes } = policy;
  const values = { column: 'tenant', values_by_principal: { [String(attributes.principal)]: pinnedTenants } };
  const rules = pinned.map((table) => rule(table, `${schema}.${table}`, { required_filter_values: values }));
  if (blocked.length > 0) rules.push(rule('blocked', `${schema}.customers`, { blocked_columns: blocked }));
  const rows = entries.map(({ table, column, roles, where, through }) => ({
    table: `${schema}.${table}`,
    column,
    roles,
    where: where?.sql.replace(/\{(\w+)\}/g, qualifies ? `${schema}.$1` : '$1'),
    through:
      through &&
      Object.fromEntries(
        Object.entries(through.pairs).map(([from, to]) => [from, `${schema}.${through.to}.${to}`]),
      ),
  }));
  const access = {
    rows,
    shared: shared.map((table) => `${schema}.${table}`),
    masks: masks.map(({ table, column, mask, exceptRoles }) => ({
      column: `${schema}.${table}.${column}`,
      mask: mask.written,
      except_roles: exceptRoles,
    })),
  };
  return JSON.stringify({
    name: 'twins',
    semantic: { allowed_tables: [{ schema, tables: READABLE }], rules },
    ...(entries.length > 0 && { callers: { attributes: ATTRIBUTES }, access }),
  });
}

export const contractFor = (policy: Policy, schema: string) => parseContract(contractSource(policy, schema));

export function claimsOf({ roles, attributes: { principal, tenant, ...attributes } }: Policy) {
  return { principal: String(principal), tenant: String(tenant), roles, attributes };
}
