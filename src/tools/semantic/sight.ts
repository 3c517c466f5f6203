import { groupBy } from '../../common/collections.js';
import type { Access } from '../../policy/access.js';
import type { JoinEnd, Metric, Relationship } from '../../semantic/model.js';
import { foldName, partsOf, splitLast } from '../../semantic/names.js';
import { type Mentions, mentionsIn } from '../../semantic/sql/mentions.js';
import type { TableName } from '../../sql/catalog.js';

const mentionsOfMetrics = new WeakMap<Metric, Mentions>();

function mentionsOf(metric: Metric): Mentions {
  let mentions = mentionsOfMetrics.get(metric);
  if (!mentions) {
    // A note can end with the query that gives the metric its rows.
    const queries = metric.notes
      .filter((note) => /\bselect\b/i.test(note))
      .map((note) => note.slice(note.indexOf(': ') + 1));
    const all = [metric.sql_expression, ...metric.filters, ...queries].map(mentionsIn);
    const tables = [
      metric.source_model,
      ...metric.other_tables,
      ...all.flatMap((each) => each.tables),
    ].filter(Boolean);
    mentions = { tables, names: all.flatMap(({ names }) => names) };
    mentionsOfMetrics.set(metric, mentions);
  }
  return mentions;
}

/** Tells which parts of a semantic model touch only what one caller may read. In doubt, a part is hidden. */
export class Sight {
  readonly #byBareName: ReadonlyMap<string, TableName[]>;
  readonly #blockedAnywhere: ReadonlySet<string>;
  readonly #found = new Map<string, readonly TableName[]>();

  /** `knownTables` are the folded bare names of all declared tables, readable or not. */
  constructor(
    private readonly access: Access,
    private readonly knownTables: ReadonlySet<string>,
  ) {
    this.#byBareName = groupBy(access.tables, ({ name }) => [foldName(name)]);
    this.#blockedAnywhere = new Set(
      access.hasColumnRules
        ? access.tables.flatMap((table) => access.blockedColumns(table).map(foldName))
        : [],
    );
  }

  /** The readable tables that `written` may mean. Only a name with no schema can mean several. */
  tablesNamed(written: string): readonly TableName[] {
    const parts = partsOf(written);
    if (parts.length === 1) return this.#byBareName.get(foldName(parts.join())) ?? [];
    const table = this.access.findWritten(parts) ?? this.access.findWritten(partsOf(written.normalize()));
    return table ? [table] : [];
  }

  seesTable(table: string): boolean {
    return this.#tables(table).length > 0;
  }

  /** `column` is `schema.table.column`. */
  seesColumn(column: string): boolean {
    const [table, name] = splitLast(column);
    return this.#seesEnd({ table, columns: [name] });
  }

  seesMetric(metric: Metric): boolean {
    return this.#sees(mentionsOf(metric));
  }

  seesJoin({ from, to, required_filter }: Relationship): boolean {
    const filter = mentionsIn(required_filter ?? '');
    const tables = [from.table, to.table, ...filter.tables];
    return this.#seesEnd(from) && this.#seesEnd(to) && this.#sees({ tables, names: filter.names });
  }

  /** Remembers its answers, so it is only for the model's own names. */
  #tables(written: string): readonly TableName[] {
    const tables = this.#found.get(written) ?? this.tablesNamed(written);
    this.#found.set(written, tables);
    return tables;
  }

  #seesEnd({ table, columns }: JoinEnd): boolean {
    return this.seesTable(table) && !columns.some((column) => this.#isBlocked([table], column));
  }

  #isBlocked(tables: readonly string[], column: string): boolean {
    if (!this.#blockedAnywhere.has(foldName(column))) return false;
    const candidates = tables.flatMap((table) => this.#tables(table));
    return candidates.length === 0 || candidates.some((table) => this.access.isBlocked(table, column));
  }

  #sees({ tables, names }: Mentions): boolean {
    return (
      tables.every((table) => this.seesTable(table)) &&
      names.every((parts) => {
        const qualifier = parts.slice(0, -1).join('.');
        if (this.seesTable(qualifier)) return !this.#isBlocked([qualifier], parts.at(-1) ?? '');
        if (this.knownTables.has(foldName(parts.at(-2) ?? ''))) return false;
        // What is left is a bare column, a column of an alias, or a field of a column.
        return !parts.some((part) => this.#isBlocked(qualifier ? [] : tables, part));
      })
    );
  }
}
