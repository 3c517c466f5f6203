// Random FROM clauses: joins of every kind, most along the keys that `through` follows.
import type { EngineName } from '../../guard/support/engines.js';
import type { Random } from '../../support/random.js';
import { isClosed, openColumns } from './evaluate.js';
import { type Column, type Expressions, kindOf } from './expressions.js';
import { COLUMNS, literal, READABLE, REFERENCES, type Table } from './tables.js';
import type { World } from './world.js';

/** Stands for the schema, which in MariaDB is named differently for each twin. */
export const SCHEMA = '{schema}';

export interface Source {
  readonly sql: string;
  readonly alias: string;
  readonly table: Table | null;
  readonly columns: readonly Column[];
}

export interface Subquery {
  readonly sql: string;
  readonly names: readonly string[];
}

/** What a FROM clause needs of the query around it. */
export interface Surroundings {
  /** The columns of each CTE. Null for one that hides a table's name but cannot be read yet. */
  readonly ctes: ReadonlyMap<string, readonly string[] | null>;
  /** How often a scan names a blocked column or lacks its required filter. */
  readonly carelessness: number;
  /** Null where no subquery may nest deeper. */
  readonly subquery: ((outer: readonly Source[]) => Subquery) | null;
  condition(scope: readonly Column[]): string;
}

/** The names that a policy uses, and so must not be captured. */
const ALIASES = ['a', 'b', 'c', 'g', 'grants', 'customers', 'orders', 'items', 'tenant', 'store', 'id'];

const JOINS: Record<EngineName, readonly string[]> = {
  postgres: ['FULL JOIN'],
  mysql: ['STRAIGHT_JOIN'],
  sqlite: ['FULL JOIN', 'CROSS JOIN'],
  trino: ['FULL JOIN'],
  duckdb: ['FULL JOIN', 'SEMI JOIN', 'ANTI JOIN'],
};

export const columnsOf = (sources: readonly Source[]) => sources.flatMap(({ columns }) => columns);

export class FromClause {
  readonly sources: Source[] = [];
  /** What the WHERE clause must hold: the keys of a comma join, and required filters. */
  readonly conditions: string[] = [];
  readonly sql: string;
  /** Columns that USING or NATURAL has merged. */
  readonly merged: string[] = [];
  readonly aliases = new Set<string>();
  readonly tables = new Set<Table>();
  private readonly random: Random;
  private readonly dialect: EngineName;

  constructor(
    private readonly world: World,
    private readonly expressions: Expressions,
    private readonly around: Surroundings,
    size: number,
    firstTable?: Table,
  ) {
    this.random = world.random;
    this.dialect = world.layout.dialect;
    const first = firstTable
      ? this.scan(firstTable)
      : this.source(this.random.pick(this.openTables()), false);
    this.sources.push(first);
    this.conditions.push(...this.requiredFilter(first));
    let { sql } = first;
    for (let count = 2; count <= size; count++) sql += this.join(count === 2, count === size);
    this.sql = sql;
  }

  /** Its columns, with no qualifier too where that is not ambiguous. */
  get scope(): Column[] {
    const all = columnsOf(this.sources);
    const held = this.sources.flatMap(({ table, columns }) =>
      table ? COLUMNS[table] : columns.map(({ name }) => name),
    );
    return all.map((column) =>
      held.filter((name) => name === column.name).length === (this.merged.includes(column.name) ? 2 : 1)
        ? { ...column, spellings: [...column.spellings, ...column.spellings, column.name] }
        : column,
    );
  }

  private openTables() {
    const open = READABLE.filter((table) => !isClosed(this.world.policy, table));
    return open.length === 0 || this.random.chance(0.03) ? READABLE : open;
  }

  private join(isFirst: boolean, isLast: boolean): string {
    const { random, dialect, sources } = this;
    const type = random.pick([
      ...['JOIN', 'JOIN', 'JOIN', 'JOIN', 'JOIN', 'LEFT JOIN', 'LEFT JOIN', 'RIGHT JOIN'],
      ...random.some(JOINS[dialect], 0.7),
      ...(isLast ? [','] : []),
    ]);
    const left = random.pick(sources);
    const related = REFERENCES.flatMap(({ from, to }) =>
      from === left.table ? to : to === left.table ? from : [],
    );
    const tables = this.openTables().filter((table) => related.includes(table));
    const mayBeLateral =
      ['postgres', 'duckdb'].includes(dialect) && ['JOIN', 'LEFT JOIN', ','].includes(type);
    const right = this.source(
      random.pick(tables.length > 0 && random.chance(0.85) ? tables : this.openTables()),
      mayBeLateral,
    );
    const pairs = this.keys(left, right);
    const isFiltering = /SEMI|ANTI/.test(type);
    const scope = columnsOf([...sources, right]);
    if (!isFiltering) sources.push(right);

    const common = left.columns.flatMap(({ name }) =>
      right.columns.some((each) => each.name === name) ? name : [],
    );
    if (isFirst && common.length > 0 && /^(LEFT |RIGHT |FULL )?JOIN/.test(type) && random.chance(0.2)) {
      const alike = pairs.flatMap(([one, other]) => (one.name === other.name ? one.name : []));
      const isNatural = random.chance(common.length > 2 ? 0.15 : 0.5) && dialect !== 'trino';
      this.merged.push(...(isNatural ? common : alike.length > 0 ? alike : [random.pick(common)]));
      this.conditions.push(...this.requiredFilter(right));
      return isNatural
        ? ` NATURAL ${type} ${right.sql}`
        : ` ${type} ${right.sql} USING (${this.merged.join(', ')})`;
    }
    const parts = pairs.map((pair) =>
      (random.chance(0.5) ? pair : [...pair].reverse())
        .map((each) => this.expressions.written(each))
        .join(' = '),
    );
    // A near miss: what the policy concludes from an equi-join must not be concluded from these.
    if (type !== 'FULL JOIN' && random.chance(0.08))
      parts[0] = random.pick([
        `(${parts[0]} OR ${this.expressions.plainCondition(scope)})`,
        dialect === 'trino' ? `COALESCE(${parts[0]}, TRUE)` : `(${parts[0]}) IS NOT FALSE`,
        String(parts[0]).replace(' = ', ' <= '),
      ]);
    while (random.chance(0.3)) parts.push(this.around.condition(random.chance(0.6) ? right.columns : scope));
    (type === 'LEFT JOIN' || isFiltering ? parts : this.conditions).push(...this.requiredFilter(right));
    if (type !== ',') return ` ${type} ${right.sql} ON ${parts.join(' AND ')}`;
    this.conditions.push(...parts);
    return `, ${right.sql}`;
  }

  private keys(left: Source, right: Source): (readonly [Column, Column])[] {
    const { random } = this;
    const named = ({ columns }: Source, name: string) => columns.find((each) => each.name === name) as Column;
    const along = (child: Source, parent: Source) =>
      REFERENCES.filter(({ from, to }) => from === child.table && to === parent.table).map(({ pairs }) =>
        Object.entries(pairs).map(([from, to]) => [named(child, from), named(parent, to)] as const),
      );
    const references = [...along(left, right), ...along(right, left)];
    if (references.length > 0 && random.chance(0.85))
      return random.pick(references).slice(0, random.chance(0.15) ? 1 : undefined);
    const kind = random.chance(0.75) ? 'number' : kindOf(random.pick(left.columns));
    const pairs = left.columns.flatMap((one) =>
      right.columns.flatMap((other) => (kindOf(one) === kindOf(other) ? [[one, other] as const] : [])),
    );
    const ofKind = pairs.filter(([one]) => kindOf(one) === kind);
    const alike = ofKind.filter(([one, other]) => one.name === other.name);
    return [random.pick(alike.length > 0 && random.chance(0.6) ? alike : ofKind.length > 0 ? ofKind : pairs)];
  }

  private source(table: Table, mayBeLateral: boolean): Source {
    const { random, around } = this;
    const ctes = [...around.ctes].flatMap(([sql, names]) => (names ? { sql, names } : []));
    if (ctes.length > 0 && random.chance(0.4)) return this.derived(random.pick(ctes));
    if (!around.subquery || random.chance(0.8)) return this.scan(table);
    const isLateral = mayBeLateral && random.chance(0.5);
    const { sql, names } = around.subquery(isLateral ? this.sources : []);
    return this.derived({ sql: `${isLateral ? 'LATERAL ' : ''}(${sql})`, names });
  }

  private alias(wanted?: string) {
    const alias = wanted ?? this.random.pick(ALIASES.filter((each) => !this.aliases.has(each)));
    this.aliases.add(alias);
    return alias;
  }

  private derived({ sql, names }: Subquery): Source {
    const alias = this.alias();
    const columns = names.map((name) => ({ name, spellings: [`${alias}.${name}`], table: null }));
    return { sql: `${sql} ${alias}`, alias, table: null, columns };
  }

  private scan(table: Table): Source {
    const { random, around } = this;
    this.tables.add(table);
    const isHidden = around.ctes.has(table);
    const isBare = !isHidden && !this.aliases.has(table) && random.chance(0.3);
    const alias = this.alias(isBare ? table : undefined);
    const name = isHidden || random.chance(0.3) ? `${SCHEMA}.${table}` : table;
    const names = random.chance(around.carelessness) ? COLUMNS[table] : openColumns(this.world.policy, table);
    // Trino knows a table only by the name that FROM gives it.
    const takesSchema = isBare && (this.dialect !== 'trino' || name !== table);
    const qualifiers = takesSchema ? [alias, `${SCHEMA}.${alias}`] : [alias];
    const columns = names.map((name) => ({
      name,
      spellings: qualifiers.map((each) => `${each}.${name}`),
      table,
    }));
    return { sql: isBare ? name : `${name} ${alias}`, alias, table, columns };
  }

  private requiredFilter({ table, alias }: Source): string[] {
    const { pinned, pinnedTenants } = this.world.policy;
    if (!table || !pinned.includes(table) || this.random.chance(this.around.carelessness)) return [];
    const values = pinnedTenants.map((each) => literal(each, this.dialect));
    return [
      this.random.pick([`${alias}.tenant = ${values[0]}`, `${alias}.tenant IN (${values.join(', ')})`]),
    ];
  }
}
