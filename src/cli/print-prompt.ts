import type { Contract } from '../contract/contract.js';
import { loadContract } from '../contract/load.js';
import { loadSemanticModel } from '../contract/semantic-model.js';
import { contractWarnings } from '../contract/warnings.js';
import { Policy } from '../policy/policy.js';
import type { SemanticModel } from '../semantic/model.js';
import { splitLast } from '../semantic/names.js';
import { systemPrompt } from '../tools/prompt/system-prompt.js';
import { SemanticLayer } from '../tools/semantic/semantic-layer.js';
import type { CallerFlags } from './caller-flags.js';
import { flaggedCaller } from './flagged-caller.js';
import { warn } from './warn.js';

export interface PromptFlags extends CallerFlags {
  readonly contract: string;
  readonly db?: string;
  readonly setup?: string;
  readonly lenient?: boolean;
  readonly extra?: readonly string[];
}

export async function printPrompt({ db, setup, lenient, extra, ...flags }: PromptFlags): Promise<void> {
  const declared = await loadContract(flags.contract);
  const caller = flaggedCaller(declared, flags);
  const catalog =
    db === undefined
      ? null
      : await (await import('../gateway/open-target.js')).readCatalog({ db, setup }, declared);
  const { model, warnings } = await loadSemanticModel(declared, catalog?.dialect);
  for (const warning of [...warnings, ...contractWarnings(declared, model)]) warn(warning);
  const contract = catalog ? declared : withKnownTables(declared, model);
  const access = new Policy({ contract, catalog, dialect: catalog?.dialect ?? 'duckdb', lenient }).accessFor(
    caller,
  );
  const layer = new SemanticLayer(contract, model);
  const hidden = new Set(model.metrics.map(({ name }) => name)).size - layer.viewFor(access).metrics.length;
  if (hidden > 0)
    warn(`Metrics left out because this caller cannot read their tables or columns: ${hidden}.`);
  console.log(systemPrompt(layer, access, { extraSections: extra, countsTokens: true }));
}

/** With no database, a wildcard stands for the tables of its schema that the semantic model names. */
function withKnownTables(contract: Contract, model: SemanticModel): Contract {
  const named = [
    ...model.tables.map(({ schema, table }) => `${schema}.${table}`),
    ...model.metrics.flatMap(({ source_model, other_tables }) => [source_model, ...other_tables]),
    ...model.relationships.flatMap(({ from, to }) => [from.table, to.table]),
  ].map(splitLast);
  const allowed_tables = contract.semantic.allowed_tables.map((entry) => {
    if (!entry.tables.includes('*')) return entry;
    warn(`${entry.schema}.* shows only the tables that the semantic model names. Pass --db to see them all.`);
    const known = named.filter(([schema]) => schema.toLowerCase() === entry.schema.toLowerCase());
    return { ...entry, tables: [...entry.tables, ...known.map(([, table]) => table), '* (every table)'] };
  });
  return { ...contract, semantic: { ...contract.semantic, allowed_tables } };
}
