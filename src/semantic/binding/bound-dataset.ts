import { groupBy, uniqueBy } from '../../common/collections.js';
import { fullName } from '../../sql/catalog.js';
import { quoteName } from '../../sql/print/quote.js';
import { parse } from '../../sql/syntax/parse.js';
import type { Identifier } from '../../sql/syntax/tree.js';
import type { DatasetDefinition, Sql } from '../definitions.js';
import { foldName, partsOf } from '../names.js';
import { inDialect, orNull } from '../sql/tokens.js';
import type { Dataset } from '../typed/dataset.js';
import type { Expression } from '../typed/expression.js';
import { ModelError } from '../typed/model-error.js';
import type { BoundJoin } from './bind-joins.js';
import { BoundDimension } from './bound-dimension.js';
import type { BoundModel } from './bound-model.js';
import type { KnownColumn } from './database.js';
import { once } from './once.js';

export class BoundDataset implements Dataset {
  readonly name: string;
  readonly table: string | null;

  constructor(
    readonly definition: DatasetDefinition,
    readonly model: BoundModel,
  ) {
    const { name, table, query } = definition;
    const stored = table === undefined ? null : model.database.table(table);
    this.name = name;
    this.table = query === undefined ? (stored ? fullName(stored) : (table ?? null)) : null;
  }

  /** Throws `ModelError`. */
  get rows(): Dataset['rows'] {
    return this.#rows();
  }

  get key(): readonly Expression[] {
    return this.#key();
  }

  get dimensions(): readonly BoundDimension[] {
    return this.#dimensions();
  }

  get joins(): readonly BoundJoin[] {
    return this.model.joinsOf(this);
  }

  get validity(): Dataset['validity'] {
    const { validity } = this.definition;
    const [start, end] = [validity?.start, validity?.end].map((name) => this.dimension(name ?? ''));
    return start && end ? { start, end } : null;
  }

  /** Null if the database does not say which columns it has. */
  get columns(): readonly KnownColumn[] | null {
    return this.#columns();
  }

  column(name: string): KnownColumn | undefined {
    const alike = this.#columnsByName().get(foldName(name));
    return alike?.length === 1 ? alike[0] : alike?.find((column) => column.name === name);
  }

  /** The column as the database spells it. Throws `ModelError` if it is known not to be there. */
  spell(written: Identifier): Identifier {
    const column = this.column(written.name);
    if (column) return this.model.database.identifier(column.name);
    if (this.columns) throw new ModelError(`${this.table ?? this.name} has no column "${written.name}"`);
    return written;
  }

  dimension(name: string): BoundDimension | undefined {
    const alike = this.#dimensionsByName().get(foldName(name));
    return alike?.find((dimension) => dimension.name === name) ?? alike?.[0];
  }

  /** `sql` over this dataset's stored columns. */
  bind(sql: Sql): Expression {
    return this.model.bind(sql, { datasets: [this], ofColumns: true });
  }

  #quoted(column: string): string {
    return quoteName(column, this.model.database.dialect ?? 'duckdb');
  }

  readonly #stored = once(() => (this.table === null ? null : this.model.database.table(this.table)));

  readonly #rows = once((): Dataset['rows'] => {
    const { query, unsupported } = this.definition;
    const { database } = this.model;
    if (unsupported) throw new ModelError(unsupported);
    if (query !== undefined)
      return { kind: 'query', query: inDialect(database.dialect, query, (dialect) => parse(query, dialect)) };
    const namesakes = database
      .namesakes(this.definition.table ?? '')
      .map((each) => database.spelledOut(each));
    if (namesakes.length > 1)
      throw new ModelError(
        `its table could be ${namesakes.join(' or ')}. Let the contract name the schema of only one`,
      );
    const stored = this.#stored();
    const parts = stored ? database.pathOf(stored) : partsOf(this.table ?? this.name);
    return { kind: 'table', name: parts.map((part) => database.identifier(part)) };
  });

  readonly #columns = once((): readonly KnownColumn[] | null => {
    const rows = this.model.database.catalog && orNull(() => this.rows);
    return rows?.kind === 'query'
      ? this.model.database.columnsOf(rows.query)
      : (this.#stored()?.columns ?? null);
  });

  readonly #columnsByName = once(() => groupBy(this.columns ?? [], ({ name }) => [foldName(name)]));

  /** The database enforces its keys, so they come before the one that the source only declares. */
  readonly #key = once((): Expression[] => {
    const { primaryKey = [], uniqueKeys = [], columns = [] } = this.#stored() ?? {};
    const isFilled = (name: string): boolean => columns.some((each) => each.name === name && !each.nullable);
    const enforced = [primaryKey, ...uniqueKeys.filter((key) => key.every(isFilled))].find(
      (key) => key.length > 0,
    );
    const key = enforced?.map((column) => this.#quoted(column)) ?? this.definition.key;
    return orNull(() => key.map((sql) => this.bind(sql))) ?? [];
  });

  readonly #dimensions = once((): BoundDimension[] => {
    const { dimensions, open } = this.definition;
    const declared = uniqueBy(dimensions, ({ name }) => name);
    const taken = new Set(declared.map(({ name }) => foldName(name)));
    const stored = (open ? (this.columns ?? []) : [])
      .filter(({ name, hidden }) => !hidden && !taken.has(foldName(name)))
      .map(({ name, description }) => ({ name, sql: this.#quoted(name), description }));
    return [...declared, ...stored].map((definition) => new BoundDimension(definition, this));
  });

  readonly #dimensionsByName = once(() => groupBy(this.dimensions, ({ name }) => [foldName(name)]));
}
