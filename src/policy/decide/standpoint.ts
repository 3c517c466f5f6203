// All that decides a caller's tables and columns. Thousands of callers differ only in their values, and share one.
import { type AttributeType, BUILT_IN_ATTRIBUTES } from '../../contract/access-section.js';
import type { Contract, FilterValue, PrincipalScope, Rule } from '../../contract/contract.js';
import { type Caller, canonicalValue, hasAny, inScope } from '../caller.js';
import type { Subject } from '../compile/compiler.js';

export interface Standpoint {
  readonly key: string;
  /** The groups of tables that admit the caller, and the rules, row entries and masks that apply to it. */
  concerns(line: Subject | PrincipalScope): boolean;
  /** What a `required_filter_values` rule asks of the caller. */
  filterKind(rule: Rule): 'values' | 'unlisted' | null;
  has(attribute: string, type: AttributeType): boolean;
}

const TYPES: readonly AttributeType[] = ['text', 'integer', 'uuid'];

export function standpointOf(contract: Contract, caller: Caller, lenient: boolean): Standpoint {
  const { semantic, access: { rows = [], masks = [] } = {} } = contract;
  const lines = new Map<Subject | PrincipalScope, boolean>([
    ...semantic.allowed_tables.map((group) => [group, inScope(group, caller)] as const),
    ...semantic.rules.map(
      (rule) => [rule, inScope(rule, caller) || (!lenient && isUnknownTo(rule, caller))] as const,
    ),
    ...rows.map((entry) => [entry, !entry.roles || hasAny(caller.roles, entry.roles)] as const),
    ...masks.map((mask) => [mask, !hasAny(caller.roles, mask.except_roles)] as const),
  ]);
  const listing = new Set(semantic.rules.filter((rule) => listedValues(rule, caller)));
  const held = new Set([
    ...Object.keys(caller.attributes).flatMap((name) => TYPES.map((type) => `${name} ${type}`)),
    ...BUILT_IN_ATTRIBUTES.flatMap((name) =>
      TYPES.filter((type) => valuesOf(caller, name, type).length > 0).map((type) => `${name} ${type}`),
    ),
  ]);
  const flags = [...lines.values(), ...semantic.rules.map((rule) => listing.has(rule))];
  return {
    key: `${flags.map(Number).join('')} ${[...held].join()}`,
    concerns: (line) => lines.get(line) === true,
    filterKind: (rule) => (listing.has(rule) ? 'values' : lenient ? null : 'unlisted'),
    has: (attribute, type) => held.has(`${attribute} ${type}`),
  };
}

/** A caller with every attribute, to whom every line applies. What is closed to it is closed for want of a line. */
export const UNDER_EVERY_LINE: Standpoint = {
  key: 'every line',
  concerns: (line) => line !== null,
  filterKind: () => 'values',
  has: () => true,
};

/** Nobody gains by being unknown: a caller who could be one that a rule lists is bound by it. */
function isUnknownTo(rule: Rule, { principal, roles }: Caller): boolean {
  const listsPrincipals = rule.allowed_principals !== null || rule.blocked_principals !== null;
  return principal === null && (listsPrincipals || roles.length === 0);
}

export function listedValues(rule: Rule, { principal }: Caller): readonly FilterValue[] | undefined {
  const listed = rule.query_check?.required_filter_values?.values_by_principal;
  return listed && principal !== null && Object.hasOwn(listed, principal) ? listed[principal] : undefined;
}

/** Empty if the caller lacks the attribute, or if its principal or tenant is not of this type. */
export function valuesOf(caller: Caller, attribute: string, type: AttributeType): readonly string[] {
  if (attribute !== 'principal' && attribute !== 'tenant') return caller.attributes[attribute] ?? [];
  const value = canonicalValue(caller[attribute], type);
  return value === null ? [] : [value];
}
