// A group keeps a table from another group's wildcard only while it has the table's name right.
import type { Compiler } from './compiler.js';

export function checkGroups(compiler: Compiler): void {
  const groups = compiler.contract.semantic.allowed_tables;
  const wildcards = groups.filter(({ tables }) => tables.includes('*'));
  for (const [index, group] of groups.entries()) {
    const isScoped = group.allowed_principals || group.allowed_roles || group.blocked_principals;
    if (!isScoped || wildcards.every((other) => other === group)) continue;
    for (const [position, name] of group.tables.entries()) {
      const path = ['semantic', 'allowed_tables', index, 'tables', position];
      if (name !== '*') compiler.tablesNamed(group, path, `${group.schema}.${name}`);
    }
  }
}
