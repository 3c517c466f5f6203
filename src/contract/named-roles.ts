import type { Contract } from './contract.js';

/** The roles that decide what a caller may read or propose. A reviewer's are not among them. */
export function namedRoles({ semantic, writes, access }: Contract): ReadonlySet<string> {
  return new Set([
    ...[...semantic.allowed_tables, ...semantic.rules, ...writes].flatMap(
      (scope) => scope.allowed_roles ?? [],
    ),
    ...(access?.rows ?? []).flatMap((entry) => entry.roles ?? []),
    ...(access?.masks ?? []).flatMap((mask) => mask.except_roles ?? []),
  ]);
}
