// An inbox may have no database, and so no compiled policy. In doubt, a table counts as restricted.
import type { AllowedTables, Contract, PrincipalScope, Rule } from '../../contract/contract.js';

export const isScoped = (scope: PrincipalScope): boolean =>
  Boolean(scope.allowed_principals ?? scope.allowed_roles ?? scope.blocked_principals);

const limitsRows = ({ enforcement, query_check }: Rule): boolean =>
  enforcement === 'block' && Boolean(query_check?.required_filter_values);

const limitsColumns = ({ enforcement, query_check }: Rule): boolean =>
  enforcement === 'block' && Boolean(query_check?.blocked_columns?.length);

/** False only where the contract alone shows that every agent may read the whole of the table. */
export function restrictionTest({
  semantic,
  access,
}: Contract): (group: AllowedTables, table: string) => boolean {
  const { rules, allowed_tables: groups } = semantic;
  const shared = new Set(access?.shared?.map((name) => name.toLowerCase()));
  // What hides rows or columns also closes the tables and views that lead to them, which only the database knows.
  const closesOthers =
    Boolean(access?.rows ?? access?.masks) || rules.some((rule) => limitsRows(rule) || limitsColumns(rule));
  const limited = [
    ...(access?.rows ?? []).map((entry) => entry.table),
    ...(access?.masks ?? []).map(({ column }) => column.slice(0, column.lastIndexOf('.'))),
    ...rules.filter((rule) => limitsRows(rule) || limitsColumns(rule)).map((rule) => rule.table ?? '*'),
  ].map((name) => name.toLowerCase());

  return (group, table) => {
    const [schema, name] = [group.schema.toLowerCase(), table.toLowerCase()];
    const isKeptByAnotherGroup =
      name === '*' && groups.some((other) => other.schema.toLowerCase() === schema && isScoped(other));
    if (isScoped(group) || isKeptByAnotherGroup) return true;
    if (!closesOthers) return false;
    const names = ['*', `${schema}.*`, `${schema}.${name}`];
    const isLimited = limited.some(
      (each) => names.includes(each) || (name === '*' && each.startsWith(`${schema}.`)),
    );
    return isLimited || !names.some((each) => shared.has(each));
  };
}
