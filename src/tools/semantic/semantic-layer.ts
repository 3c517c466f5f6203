import type { Contract } from '../../contract/contract.js';
import { MetricCompiler } from '../../metrics/index.js';
import type { Access } from '../../policy/access.js';
import type { SemanticModel, SemanticTable } from '../../semantic/model.js';
import { foldName, splitLast } from '../../semantic/names.js';
import { SemanticView } from './semantic-view.js';
import { Sight } from './sight.js';
import { TableJoins } from './table-joins.js';

const MOST_SHARED_VIEWS = 32;

/** A contract with its semantic model. One serves every session, and keeps the indexes between them. */
export class SemanticLayer {
  readonly compiler: MetricCompiler;
  readonly #tables: ReadonlyMap<string, SemanticTable>;
  readonly #knownTables: ReadonlySet<string>;
  readonly #byAccess = new WeakMap<Access, SemanticView>();
  readonly #joins = new WeakMap<Access, TableJoins>();
  // Callers who differ only in their rows see the same model, and there can be thousands of them.
  readonly #byWhatIsReadable = new Map<string, SemanticView>();

  constructor(
    readonly contract: Contract,
    readonly model: SemanticModel,
  ) {
    this.compiler = new MetricCompiler({ model, contract });
    this.#tables = new Map(
      model.tables.map((table) => [
        foldName(`${table.schema}.${table.table}`),
        { ...table, columns: table.columns.filter(({ expression }) => expression === null) },
      ]),
    );
    const named = [
      ...contract.semantic.allowed_tables.flatMap(({ tables }) => tables),
      ...this.#tables.keys(),
      ...model.metrics.map(({ source_model }) => source_model),
      ...model.relationships.flatMap(({ from, to }) => [from.table, to.table]),
    ];
    this.#knownTables = new Set(named.filter(Boolean).map((table) => foldName(splitLast(table)[1])));
  }

  /** What the model says of a table and its stored columns, whoever asks. */
  describedTable(schema: string, table: string): SemanticTable | undefined {
    return this.#tables.get(foldName(`${schema}.${table}`));
  }

  joinsFor(access: Access): TableJoins {
    const joins = this.#joins.get(access) ?? new TableJoins(this.viewFor(access), access);
    this.#joins.set(access, joins);
    return joins;
  }

  viewFor(access: Access): SemanticView {
    const known = this.#byAccess.get(access);
    if (known) return known;
    const key = JSON.stringify(
      access.tables.map((table) => [
        table.schema,
        table.name,
        access.hasColumnRules && access.blockedColumns(table),
      ]),
    );
    const view =
      this.#byWhatIsReadable.get(key) ??
      new SemanticView(this.model, this.contract.semantic.domains, new Sight(access, this.#knownTables));
    if (this.#byWhatIsReadable.size === MOST_SHARED_VIEWS) this.#byWhatIsReadable.clear();
    this.#byWhatIsReadable.set(key, view);
    this.#byAccess.set(access, view);
    return view;
  }
}
