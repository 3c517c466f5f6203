// Random queries over a world. Each has one right outcome, whatever plan the engine takes.
import type { EngineName } from '../../guard/support/engines.js';
import type { Random } from '../../support/random.js';
import { type Column, Expressions, kindOf } from './expressions.js';
import { columnsOf, FromClause, type Source, type Subquery } from './from-clause.js';
import { KINDS, type Kind, keyOf, READABLE, type Table } from './tables.js';
import type { World } from './world.js';

export interface RandomQuery {
  readonly sql: string;
  /** Its ORDER BY leaves no ties. */
  readonly isOrdered: boolean;
  readonly tables: ReadonlySet<Table>;
  readonly hasTrap: boolean;
}

/**
 * Where expressions that can fail are put. With `nowhere` and `results`, a policy may do without its fence.
 * `own rows` fail for the caller too, and so go only where every plan must reach them.
 */
type Traps = 'nowhere' | 'results' | 'anywhere' | 'own rows';

interface Place {
  /** How much deeper subqueries may nest. */
  readonly depth: number;
  readonly outer: readonly Source[];
  readonly isTop?: boolean;
  /** The kinds of the columns to give. */
  readonly kinds?: readonly Kind[];
}

interface Item {
  readonly sql: string;
  readonly kind: Kind;
}

const NAMES = Object.keys(KINDS).filter((name) => name !== 'login' && name !== 'ssn');

const where = (conditions: readonly string[]) =>
  conditions.length > 0 ? ` WHERE ${conditions.join(' AND ')}` : '';

export class RandomQueries {
  private readonly random: Random;
  private readonly dialect: EngineName;
  private readonly expressions: Expressions;
  private traps: Traps = 'nowhere';
  private ctes = new Map<string, readonly string[] | null>();
  private tables = new Set<Table>();
  private isOrdered = false;
  /** Then the policy has only that one to notice. */
  private hasOneTrap = false;

  constructor(
    private readonly world: World,
    private readonly carelessness = 0.02,
  ) {
    this.random = world.random;
    this.dialect = world.layout.dialect;
    this.expressions = new Expressions(world);
  }

  next(): RandomQuery {
    const { random } = this;
    this.traps = random.chance(0.5)
      ? 'anywhere'
      : random.pick(['nowhere', 'nowhere', 'results', 'results', 'own rows']);
    this.ctes = new Map();
    this.tables = new Set();
    this.isOrdered = false;
    this.hasOneTrap = random.chance(0.5);
    this.expressions.trapsMade = 0;
    const sql = this.statement();
    return { sql, isOrdered: this.isOrdered, tables: this.tables, hasTrap: this.expressions.trapsMade > 0 };
  }

  private statement(): string {
    const { random } = this;
    if (this.traps === 'own rows' && random.chance(0.3)) return this.failingFilter();
    if (this.traps === 'results' && random.chance(0.2)) return this.aliasedTrap();
    const depth = random.pick([0, 0, 0, 0, 1, 1, 1, 2]);
    return this.withClause() + this.query({ depth, outer: [], isTop: true }).sql;
  }

  private on(...dialects: EngineName[]) {
    return dialects.includes(this.dialect);
  }

  private trapped(probability: number) {
    if (this.traps !== 'anywhere' || !this.random.chance(this.hasOneTrap ? 0.25 : probability)) return false;
    if (this.hasOneTrap) this.traps = 'nowhere';
    return true;
  }

  /** The trap is in the outermost select list, but an earlier clause uses it by its alias or position. */
  private aliasedTrap(): string {
    const { random, expressions } = this;
    const from = this.from({ depth: 0, outer: [] }, random.pick([1, 2, 2, 3]));
    const select = `SELECT ${expressions.trap(columnsOf(from.sources))} AS v`;
    const body = (...more: string[]) => `FROM ${from.sql}${where([...from.conditions, ...more])}`;
    return random.pick([
      `${select}, COUNT(*) ${body()} GROUP BY ${random.pick([this.on('trino') ? '1' : 'v', '1', ...(this.on('duckdb') ? ['ALL'] : [])])}`,
      `${select} ${body()} ORDER BY v LIMIT 2`,
      ...(this.on('sqlite', 'duckdb') ? [`${select} ${body('v >= 0')}`] : []),
      ...(this.on('postgres', 'trino') ? [] : [`${select}, COUNT(*) ${body()} GROUP BY v HAVING v >= 0`]),
      ...(this.on('mysql') ? [`${select} ${body()} HAVING v >= 0`] : []),
    ]);
  }

  /** The only condition on the only table, so that every one of the caller's rows meets it. */
  private failingFilter(): string {
    const { pinned } = this.world.policy;
    const from = this.from(
      { depth: 0, outer: [] },
      1,
      this.random.pick(READABLE.filter((each) => !pinned.includes(each))),
    );
    return `SELECT COUNT(*) FROM ${from.sql} WHERE ${this.expressions.failure(from.scope)} % 2 = 1`;
  }

  private withClause(): string {
    const { random } = this;
    if (random.chance(0.82)) return '';
    const names = new Set(
      random.several(1, 2, () => random.pick(['grants', 'grants', 'customers', 'orders', 'items', 'w'])),
    );
    for (const name of names) this.ctes.set(name, null);
    const definitions = [...names].map((name) => {
      // A CTE with the columns of `grants` would take its place in a policy with no error.
      const isForged = name === 'grants' && random.chance(0.5);
      const { sql, names: columns } = isForged ? this.forgedGrants() : this.query({ depth: 0, outer: [] });
      this.ctes.set(name, columns);
      const hint = this.on('mysql', 'trino')
        ? ''
        : random.pick(['', '', 'MATERIALIZED ', 'NOT MATERIALIZED ']);
      return `${name} AS ${hint}(${sql})`;
    });
    return `WITH ${definitions.join(', ')} `;
  }

  private forgedGrants(): Subquery {
    const login = `'${this.world.policy.attributes.principal}'`;
    const rows = [1, 2, 3, 4].map(
      (key) => `SELECT ${login} AS login, ${key} AS store, ${key} AS customer_id`,
    );
    return { sql: rows.join(' UNION ALL '), names: ['store', 'customer_id'] };
  }

  private query(place: Place): Subquery {
    const { random } = this;
    const mustRunWhole = place.isTop && this.traps === 'own rows';
    if (mustRunWhole || random.chance(0.9)) return this.select(place, !mustRunWhole);
    const branch = { depth: Math.max(0, place.depth - 1), outer: place.outer };
    const first = this.select(
      { ...branch, kinds: place.kinds ?? ['number', ...random.some(['number', 'code'] as const, 0.5)] },
      false,
    );
    const second = this.select({ ...branch, kinds: first.names.map((name) => kindOf({ name })) }, false);
    const operator = random.pick(['UNION', 'UNION ALL', 'UNION ALL', 'EXCEPT', 'INTERSECT']);
    const ordering = random.chance(0.3) ? this.ordering(place, first.names.length, []) : '';
    return { sql: `${first.sql} ${operator} ${second.sql}${ordering}`, names: first.names };
  }

  private from({ depth, outer }: Place, size: number, table?: Table) {
    const around = {
      ctes: this.ctes,
      carelessness: this.carelessness,
      subquery: depth > 0 ? (left: readonly Source[]) => this.query({ depth: depth - 1, outer: left }) : null,
      condition: (scope: readonly Column[]) => this.simpleCondition(scope),
    };
    const from = new FromClause(this.world, this.expressions, around, size, table);
    for (const each of from.tables) this.tables.add(each);
    return { ...from, scope: from.scope, outer: outer.filter(({ alias }) => !from.aliases.has(alias)) };
  }

  private select(place: Place, mayOrder: boolean): Subquery {
    const { random, expressions } = this;
    const from = this.from(place, random.pick(place.isTop ? [1, 1, 2, 2, 2, 3] : [1, 1, 1, 2]));
    const inner = { depth: place.depth - 1, outer: [...from.sources, ...from.outer] };
    const conditions = [...from.conditions, ...random.several(0, 2, () => this.condition(from.scope, inner))];
    if (this.trapped(0.4))
      conditions.splice(random.below(conditions.length + 1), 0, expressions.trapCondition(from.scope));
    if (from.outer.length > 0 && random.chance(0.8))
      conditions.push(`${expressions.number(from.scope)} = ${expressions.number(columnsOf(from.outer))}`);
    const body = `FROM ${from.sql}${where(conditions)}`;

    // After a RIGHT JOIN, SQLite writes a merged column in `t.*` with no qualifier, which a later table can share.
    const mayStar = !this.on('sqlite') || from.merged.length === 0 || from.sources.length < 3;
    if (!place.kinds && mayStar && random.chance(0.1)) {
      const source = random.pick(from.sources);
      const names = source.columns.map(({ name }) => name);
      const star =
        from.sources.length === 1 || place.isTop
          ? random.pick(['*', `${source.alias}.*`])
          : `${source.alias}.*`;
      return { sql: `SELECT ${star} ${body}`, names };
    }

    // Outside WHERE, a name with no qualifier could mean an alias in the select list.
    const scope = columnsOf(from.sources);
    const kinds = place.kinds ?? ['number', ...random.several(0, 2, () => kindOf(random.pick(scope)))];
    const isGrouped = kinds.every((kind) => kind !== 'uuid') && random.chance(0.3);
    const { items, tail } = isGrouped
      ? this.grouped(place, from.sources, kinds)
      : { items: kinds.map((kind) => this.item(place, from.scope, kind, inner)), tail: '' };
    if (place.isTop && !isGrouped && this.on('postgres', 'duckdb') && random.chance(0.08))
      items.push({ sql: this.wholeRow(random.pick(from.sources)), kind: 'text' });

    const names: string[] = [];
    const list = items
      .map(({ sql, kind }) => {
        const free = NAMES.filter((name) => KINDS[name] === kind && !names.includes(name));
        const own = sql.replace(/^[\w{}.]+\./, '');
        const name = free.includes(own) && random.chance(0.7) ? own : random.pick(free);
        if (name) names.push(name);
        const isBare = !name || name === own || (place.isTop && random.chance(0.5));
        return name || place.isTop ? `${sql}${isBare ? '' : ` AS ${name}`}` : null;
      })
      .filter((each) => each !== null);
    const isDistinct = mayOrder && random.chance(0.1);
    const keys = isDistinct || isGrouped || random.chance(0.5) ? [] : [this.numberOrTrap(scope)];
    const ordering = mayOrder && random.chance(0.25) ? this.ordering(place, list.length, keys) : '';
    return {
      sql: `SELECT ${isDistinct ? 'DISTINCT ' : ''}${list.join(', ')} ${body}${tail}${ordering}`,
      names,
    };
  }

  private ordering({ isTop, kinds }: Place, width: number, keys: readonly string[]): string {
    const { random } = this;
    // MariaDB has no LIMIT under IN.
    if (kinds && this.on('mysql')) return '';
    if (isTop) this.isOrdered = true;
    const positions = Array.from({ length: width }, (_, index) => String(index + 1));
    const terms = [...keys, ...positions].map((term) => term + random.pick(['', '', ' DESC']));
    const skipping = this.on('trino') ? ' OFFSET 1 LIMIT 5' : ' LIMIT 5 OFFSET 1';
    const limit = random.pick([' LIMIT 1', ' LIMIT 3', skipping, ...(isTop ? [''] : [])]);
    return ` ORDER BY ${terms.join(', ')}${limit}`;
  }

  private numberOrTrap(scope: readonly Column[]) {
    return this.trapped(0.4) ? this.expressions.trap(scope) : this.expressions.number(scope);
  }

  /** For the select list, or an aggregate's argument. */
  private result({ isTop }: Place, scope: readonly Column[]): string {
    const { random, expressions, traps } = this;
    if (isTop && traps === 'own rows') return expressions.failure(scope);
    const isTrap = (isTop && traps === 'results' && random.chance(0.8)) || this.trapped(0.3);
    return isTrap ? expressions.trap(scope) : expressions.value(scope, 'number');
  }

  private item(place: Place, scope: readonly Column[], kind: Kind, inner: Place): Item {
    const { random, expressions } = this;
    if (kind !== 'number') return { sql: expressions.value(scope, kind), kind };
    if (inner.depth >= 0 && random.chance(0.15)) return { sql: this.scalar(inner), kind };
    // MariaDB gives NULL for `3 NOT IN (SELECT COUNT(*) OVER () FROM t)` under some plans.
    if ((place.kinds && this.on('mysql')) || random.chance(0.9))
      return { sql: this.result(place, scope), kind };
    const qualified = scope.map((column) => ({ ...column, spellings: column.spellings.slice(0, 1) }));
    const [one, other] = [this.numberOrTrap(qualified), expressions.number(qualified)];
    const sql = random.pick([
      `SUM(${one}) OVER (PARTITION BY ${other})`,
      `RANK() OVER (ORDER BY ${one})`,
      `COUNT(*) OVER (PARTITION BY ${one} ORDER BY ${other})`,
      'COUNT(*) OVER ()',
    ]);
    return { sql, kind };
  }

  private wholeRow({ alias, columns }: Source): string {
    const row = this.on('postgres') && (alias in KINDS || this.random.chance(0.5)) ? `${alias}.*` : alias;
    if (row in KINDS) return this.expressions.number(columns);
    return this.random.pick([`CAST(${row} AS TEXT)`, `CAST(to_json(${row}) AS TEXT)`]);
  }

  private grouped(place: Place, sources: readonly Source[], kinds: readonly Kind[]) {
    const { random, expressions } = this;
    // MariaDB and DuckDB match a grouped expression by how it is written.
    const scope = columnsOf(sources).map((column) => ({
      ...column,
      spellings: [expressions.written(column)],
    }));
    const keys: string[] = [];
    const keyed = sources.find(({ table }) => table && this.world.layout.keyed.includes(table));
    // The key decides the table's other columns, which all but DuckDB then let a query select.
    const decided = keyed?.table && !this.on('duckdb') && random.chance(0.4) ? keyed : null;
    if (decided?.table) keys.push(...keyOf(decided.table).map((name) => `${decided.alias}.${name}`));
    const aggregate = () => {
      const name = random.pick(['SUM', 'SUM', 'MAX', 'MIN', 'COUNT']);
      // MIN and MAX may stop early, and so miss a row on which their argument fails.
      if (this.traps === 'own rows') return `SUM(${this.result(place, scope)} % 2)`;
      if (random.chance(0.2)) return 'COUNT(*)';
      return `${name}(${random.chance(0.15) ? 'DISTINCT ' : ''}${this.result(place, scope)})`;
    };
    const items = kinds.map((kind, index): Item => {
      if (kind === 'number' && (index === 0 || random.chance(0.4))) return { sql: aggregate(), kind };
      const dependent = decided && expressions.column(decided.columns, kind);
      if (dependent) return { sql: expressions.written(dependent), kind };
      const column = expressions.column(scope, kind);
      if (!column) return { sql: 'NULL', kind };
      const key = expressions.written(column);
      keys.push(key);
      return { sql: key, kind };
    });
    if (this.trapped(0.25)) keys.push(expressions.trap(scope));
    if (keys.length === 0) return { items, tail: '' };
    let tail = ` GROUP BY ${[...new Set(keys)].join(', ')}`;
    if (this.traps !== 'own rows' && random.chance(0.4)) {
      const selected = scope.filter(
        (column) =>
          keys.includes(column.spellings[0] ?? '') && items.some(({ sql }) => sql === column.spellings[0]),
      );
      const onKeys = selected.some((column) => kindOf(column) === 'number') && random.chance(0.7);
      const condition = onKeys
        ? this.simpleCondition(selected)
        : `COUNT(${this.numberOrTrap(scope)}) > ${random.below(2)}`;
      tail += ` HAVING ${condition}`;
    }
    return { items, tail };
  }

  private simpleCondition(scope: readonly Column[]): string {
    return this.trapped(0.4) ? this.expressions.trapCondition(scope) : this.expressions.plainCondition(scope);
  }

  private condition(scope: readonly Column[], inner: Place): string {
    const { random, expressions } = this;
    if (random.chance(0.1)) {
      const either = `(${this.simpleCondition(scope)} OR ${this.simpleCondition(scope)})`;
      return random.chance(0.3) ? `NOT ${either}` : either;
    }
    if (inner.depth < 0 || random.chance(0.55)) return expressions.plainCondition(scope);
    const not = random.pick(['', '', 'NOT ']);
    const number = expressions.number(scope);
    switch (random.below(3)) {
      case 0:
        return `${not}EXISTS (${this.query({ ...inner, kinds: ['number'] }).sql})`;
      case 1:
        return `${number} ${not}IN (${this.query({ ...inner, outer: random.chance(0.3) ? inner.outer : [], kinds: ['number'] }).sql})`;
      default:
        return `${number} ${random.pick(['<=', '>=', '='])} ${this.scalar(inner)}`;
    }
  }

  private scalar(place: Place): string {
    const { random, expressions } = this;
    const from = this.from({ ...place, depth: 0 }, 1);
    const scope = columnsOf(from.sources);
    const conditions = [...from.conditions];
    // Only hidden rows are negative, and there are often several.
    const hasManyHidden = this.trapped(0.25);
    if (hasManyHidden) conditions.push(`${expressions.number(scope)} < 0`);
    else if (from.outer.length > 0 && random.chance(0.7))
      conditions.push(`${expressions.number(scope)} = ${expressions.number(columnsOf(from.outer))}`);
    if (random.chance(0.5)) conditions.push(this.simpleCondition(scope));
    const value = hasManyHidden
      ? expressions.number(scope)
      : `${random.pick(['MAX', 'SUM', 'COUNT'])}(${this.numberOrTrap(scope)})`;
    return `(SELECT ${value} FROM ${from.sql}${where(conditions)})`;
  }
}
