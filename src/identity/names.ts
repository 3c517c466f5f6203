import { BUILT_IN_ATTRIBUTES } from '../contract/access-section.js';

const LONGEST_NAME = 200;

/** Why a principal's, reviewer's, tenant's or role's name is unfit, or null if it is fine. */
export function faultOfName(name: string): string | null {
  if (name.trim() === '') return 'is blank';
  if (name !== name.trim()) return 'begins or ends with a space';
  if (name.length > LONGEST_NAME) return `is longer than ${LONGEST_NAME} characters`;
  return /[\p{Cc}\p{Cs}]/u.test(name) ? 'holds a control character' : null;
}

/** Why no contract could declare an attribute of this name, or null. */
export function faultOfAttributeName(name: string): string | null {
  if (BUILT_IN_ATTRIBUTES.includes(name)) return 'is built in, and has a flag of its own';
  return /^[A-Za-z_]\w*$/.test(name) ? null : 'must be ASCII letters, digits and _';
}

interface Names {
  readonly name: string;
  readonly tenant: string;
  readonly roles?: readonly string[] | undefined;
}

export function checkNames({ name, tenant, roles = [] }: Names): void {
  for (const [what, names] of Object.entries({ name: [name], tenant: [tenant], role: roles }))
    for (const fault of names.map(faultOfName)) if (fault) throw new RangeError(`The ${what} ${fault}.`);
}
