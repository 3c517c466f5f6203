import { nearest } from '../common/fuzzy/nearest.js';
import type { SemanticModel } from '../semantic/model.js';
import type { Contract, DeclaredWrite, Rule } from './contract.js';
import { inStep, stepsOf } from './declared-write.js';
import { namedRoles } from './named-roles.js';

const STATEMENTS = new Set(
  `alter analyze attach begin call checkpoint comment commit copy create delete detach do drop exec execute export grant
   import insert install load lock merge pragma reindex rename replace revoke rollback set truncate update upsert use vacuum`.split(
    /\s+/,
  ),
);

/** What loads, but probably does not do what its author meant. Without `model`, metrics are not looked at. */
export function contractWarnings(contract: Contract, model: SemanticModel | null): string[] {
  const { source, allowed_tables, forbidden_operations, rules, domains } = contract.semantic;
  const isAllowed = allowedTableTest(contract);
  return [
    ...(allowed_tables.length === 0 ? ['allowed_tables is empty, so no table is readable.'] : []),
    ...domains.flatMap(({ name, tables }) =>
      tables
        .filter((table) => !isAllowed(table))
        .map((table) => `Domain "${name}" lists ${table}, which is not in allowed_tables.`),
    ),
    ...forbidden_operations
      .filter((operation) => !STATEMENTS.has(operation.trim().toLowerCase().split(' ')[0] ?? ''))
      .map(
        (operation) =>
          `forbidden_operations lists "${operation}", which is not a statement that can be forbidden, so it has no effect.`,
      ),
    ...(source?.expected_extras && source.type !== 'yaml' && !source.inline
      ? [`expected_extras has no effect on a ${source.type} source.`]
      : []),
    ...rules.flatMap((rule) => ruleWarnings(rule, contract, isAllowed)),
    ...contract.writes.flatMap(orderWarnings),
    ...paddedPrincipals(contract).map(
      (name) =>
        `The principal ${JSON.stringify(name)} starts or ends with a space, and principals are compared exactly.`,
    ),
    ...[...namedRoles(contract), ...contract.writes.flatMap(({ review }) => review.roles ?? [])]
      .filter((role) => role !== role.trim())
      .map(
        (role) =>
          `The role ${JSON.stringify(role)} starts or ends with a space, and roles are compared exactly.`,
      ),
    ...(model ? modelWarnings(contract, model) : []),
  ];
}

function paddedPrincipals({ semantic, writes }: Contract): string[] {
  const principals = [
    ...[...semantic.allowed_tables, ...semantic.rules, ...writes].flatMap(
      (scope) => scope.allowed_principals ?? scope.blocked_principals ?? [],
    ),
    ...semantic.rules.flatMap((rule) =>
      Object.keys(rule.query_check?.required_filter_values?.values_by_principal ?? {}),
    ),
  ];
  return [...new Set(principals)].filter((name) => name !== name.trim());
}

function allowedTableTest({ semantic }: Contract): (table: string) => boolean {
  const allowed = new Set(
    semantic.allowed_tables.flatMap(({ schema, tables }) =>
      tables.map((table) => `${schema}.${table}`.toLowerCase()),
    ),
  );
  return (written) => {
    const table = written.toLowerCase();
    return allowed.has(table) || allowed.has(table.replace(/\.[^.]*$/, '.*'));
  };
}

function ruleWarnings(
  { name, table, query_check, result_check }: Rule,
  { semantic, writes }: Contract,
  isAllowed: (table: string) => boolean,
): string[] {
  const warnings: string[] = [];
  const isWritten = writes.flatMap(stepsOf).some((step) => step.table.toLowerCase() === table?.toLowerCase());
  if (
    table !== null &&
    !table.endsWith('*') &&
    semantic.allowed_tables.length > 0 &&
    !isAllowed(table) &&
    !isWritten
  )
    warnings.push(`Rule "${name}" is about ${table}, which is not in allowed_tables. Check the spelling.`);
  if (
    result_check?.column === null &&
    (result_check.min_value || result_check.max_value || result_check.not_null)
  )
    warnings.push(`Rule "${name}" has no "column", so its min_value, max_value and not_null check nothing.`);
  if (query_check && Object.values(query_check).every((check) => check === null))
    warnings.push(`Rule "${name}" has an empty query_check, so it checks nothing.`);
  return warnings;
}

function orderWarnings(write: DeclaredWrite): string[] {
  const { name, standing_orders: orders } = write;
  const steps = stepsOf(write);
  if (steps.some(({ operation, optional }) => operation === 'delete' && !optional) && orders.length > 0)
    return [`The Standing Orders of "${name}" never fire: a delete always asks a person.`];
  const sourced = steps.flatMap((step) =>
    Object.entries(step.fields).flatMap(([column, { source }]) =>
      source ? [inStep(step.name, column)] : [],
    ),
  );
  return orders.flatMap(({ id, when }) =>
    Object.entries(when)
      .filter(([column, condition]) => condition.in === null && !sourced.includes(column))
      .map(
        ([column]) =>
          `The Standing Order "${id}" of "${name}" never fires: a range needs a source. Give "${column}" one, or hold it to a list.`,
      ),
  );
}

function modelWarnings({ semantic }: Contract, { metrics, metric_impacts }: SemanticModel): string[] {
  const domains = new Set(semantic.domains.map(({ name }) => name));
  const metricNames = new Set(metrics.map(({ name }) => name));
  const undeclared = new Map<string, string>();
  if (domains.size > 0)
    for (const metric of metrics)
      for (const domain of metric.domains)
        if (!domains.has(domain) && !undeclared.has(domain)) undeclared.set(domain, metric.name);
  return [
    ...Array.from(undeclared, ([domain, metric]) => {
      const meant = nearest(domain, domains);
      return `Metric "${metric}" is in the domain "${domain}", which the contract does not declare.${meant ? ` Did you mean "${meant}"?` : ''}`;
    }),
    ...metric_impacts.flatMap(({ from, to }) =>
      [...new Set([from, to])]
        .filter((name) => !metricNames.has(name))
        .map((name) => `The impact ${from} -> ${to} names "${name}", which is not a metric.`),
    ),
  ];
}
