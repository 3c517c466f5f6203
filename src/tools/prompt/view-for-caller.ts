// A renderer is a host's code, so each part is picked by name and copied: it can neither see nor change the policy.

import { uniqueBy, whenSet } from '../../common/collections.js';
import { SetupError } from '../../common/setup-error.js';
import { type ExactObject, suggest } from '../../common/yaml/index.js';
import type { Contract } from '../../contract/contract.js';
import { stepsOf } from '../../contract/declared-write.js';
import type { Access } from '../../policy/access.js';
import { inScope } from '../../policy/caller.js';
import { fullName } from '../../sql/catalog.js';
import type { SemanticLayer } from '../semantic/semantic-layer.js';
import type { PromptView } from './prompt-view.js';

/** A limit on what nothing counts cannot apply. */
export interface Counted {
  readonly tokens: boolean;
  readonly cost: boolean;
}

export function viewForCaller(
  layer: SemanticLayer,
  access: Access,
  extraNames: readonly string[],
  counted: Counted,
): PromptView {
  const { contract, model } = layer;
  const { domains, metrics, metricsByDomain, relationships } = layer.viewFor(access);
  const tables = access.tables
    .filter((table) => !access.isPartOfReadable(table))
    .map(({ schema, name }) => ({ schema, name }));
  return {
    name: contract.name,
    schemas: schemasOf(contract, access, tables),
    tables,
    filteredTables: access.tables.filter((table) => access.isFiltered(table)).map(fullName),
    maskedTables: access.tables.filter((table) => access.hasMasks(table)).map(fullName),
    forbiddenOperations: [...contract.semantic.forbidden_operations],
    rules: rulesOf(access),
    limits: limitsOf(contract, counted),
    domains: domains.map(({ name, summary }) => ({
      name,
      summary,
      metricCount: metricsByDomain.get(name)?.length ?? 0,
    })),
    metrics: metrics.map(({ name, description }) => ({ name, description })),
    relationships: relationships.map(({ from, to, type, description, preferred, required_filter }) => ({
      from: { table: from.table, columns: [...from.columns] },
      to: { table: to.table, columns: [...to.columns] },
      type,
      description,
      preferred,
      requiredFilter: required_filter,
    })),
    extras: extraNames.map((name) => extraOf(name, model.extras)),
    writes: contract.writes
      .filter((write) => inScope(write, access.caller))
      .map((write) => ({
        tool: write.name,
        description: write.description ?? null,
        steps: stepsOf(write).map(({ operation, table }) => ({ operation, table })),
        maxRows: write.max_rows ?? null,
      })),
  };
}

function schemasOf(
  contract: Contract,
  { caller }: Access,
  tables: PromptView['tables'],
): PromptView['schemas'] {
  const readable = new Set(tables.map(({ schema }) => schema.toLowerCase()));
  const described = contract.semantic.allowed_tables
    .filter(
      (entry) =>
        (entry.preferred || entry.description) &&
        inScope(entry, caller) &&
        readable.has(entry.schema.toLowerCase()),
    )
    .map(({ schema, description, preferred }) => ({ name: schema, description, preferred }));
  return uniqueBy(described, (schema) => JSON.stringify(schema));
}

function rulesOf({ rules, caller: { principal } }: Access): PromptView['rules'] {
  return rules.flatMap(({ name, description, enforcement, query_check }) => {
    if (enforcement === 'log') return [];
    const filter = query_check?.required_filter_values;
    const values = principal === null ? undefined : filter?.values_by_principal[principal];
    const literals = values?.map((value) =>
      typeof value === 'string' ? `'${value.replaceAll("'", "''")}'` : String(value),
    );
    const ownValues = filter && literals ? { column: filter.column, literals } : null;
    return { name, description, enforcement, ownValues };
  });
}

function limitsOf({ resources, temporal }: Contract, { tokens, cost }: Counted): PromptView['limits'] {
  const idle = { ...(!cost && { cost_limit_usd: null }), ...(!tokens && { token_budget: null }) };
  return whenSet<number | null>({ ...resources, ...temporal, ...idle });
}

function extraOf(name: string, extras: ExactObject): PromptView['extras'][number] {
  if (Object.hasOwn(extras, name)) return { name, value: JSON.parse(JSON.stringify(extras[name])) };
  const known = Object.keys(extras);
  throw new SetupError(
    `The semantic model has no extra "${name}". ${known.length > 0 ? suggest(name, known) : 'It has none.'}`,
  );
}
