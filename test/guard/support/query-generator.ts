// Random queries over the shop. Many have the right filters; the rest miss narrowly.
import { Random } from '../../support/random.js';
import type { EngineName } from './engines.js';

interface Source {
  alias: string;
  numbers: string[];
  texts: string[];
  /** The column that should be pinned. */
  tenant: string | null;
}

const TABLES: Record<string, Omit<Source, 'alias'>> = {
  orders: { numbers: ['id', 'person', 'amount'], texts: ['tenant', 'status'], tenant: 'tenant' },
  people: { numbers: ['id', 'boss'], texts: ['tenant', 'name'], tenant: 'tenant' },
  plans: { numbers: ['id'], texts: ['label', 'ssn'], tenant: null },
};

/** Every subquery gives these columns. */
const SHAPE = { numbers: ['id'], texts: ['tenant', 'v'], tenant: 'tenant' };

/** Some drop the rows that an outer join pads, and some keep them. */
const NULL_TESTS = ['< 3', 'IN (1, 2)', 'IS NOT NULL', 'IS NULL', '< 3 IS NOT FALSE'];

export class QueryGenerator extends Random {
  #ctes: string[] = [];

  constructor(
    seed: number,
    private readonly dialect: EngineName,
  ) {
    super(seed);
  }

  next(): string {
    this.#ctes = [];
    const definitions: string[] = [];
    const recursive = this.chance(0.1);
    if (recursive) {
      const link = this.pick(['p.tenant = r.tenant', "p.tenant = 'acme'", 'p.boss = r.id']);
      const carried = this.pick(['p.tenant', 'r.tenant', 'p.name']);
      const anchor = `SELECT id, tenant, name AS v FROM people WHERE ${this.filter('tenant')}`;
      definitions.push(
        `r AS (${anchor} UNION SELECT p.id, ${carried}, p.name FROM people p JOIN r ON ${link})`,
      );
      this.#ctes.push('r');
    }
    while (this.chance(0.25) && definitions.length < 3) {
      const name = `c${definitions.length}`;
      definitions.push(`${name} AS (${this.query(1, [])})`);
      this.#ctes.push(name);
    }
    const prefix =
      definitions.length > 0 ? `WITH ${recursive ? 'RECURSIVE ' : ''}${definitions.join(', ')} ` : '';
    return prefix + this.query(2, [], true);
  }

  private on<T>(dialects: string, options: T[]): T[] {
    return dialects.includes(this.dialect.charAt(0)) ? options : [];
  }

  private query(depth: number, outer: Source[], top = false): string {
    let sql = this.select(depth, outer, top);
    if (this.chance(0.15))
      sql += ` ${this.pick(['UNION', 'UNION ALL', 'EXCEPT', 'INTERSECT'])} ${this.select(depth - 1, outer, top)}`;
    return this.chance(0.2) ? `${sql} ORDER BY 1, 2, 3 LIMIT 3` : sql;
  }

  private select(depth: number, outer: Source[], top: boolean): string {
    const sources: Source[] = [];
    const from = this.from(depth, outer, sources);
    const visible = [...sources, ...outer];
    const filtered = top || this.chance(0.5);
    const conditions = sources
      .filter(() => filtered && this.chance(0.75))
      .map((source) => this.condition(source, visible, depth));
    if (this.chance(0.2)) conditions.push(this.probe(visible, depth));
    const where =
      conditions.length > 0 ? ` WHERE ${conditions.join(this.chance(0.95) ? ' AND ' : ' OR ')}` : '';
    const source = this.pick(sources);
    const tenant = this.chance(0.85)
      ? this.column(source, [source.tenant ?? 'label'])
      : this.pick(["'acme'", this.text(sources)]);
    const number = this.column(this.pick(sources));
    if (this.chance(0.2)) {
      const keys = this.pick([
        tenant,
        tenant,
        ...this.on('dp', [`ROLLUP (${tenant})`, `ROLLUP (${tenant}), ${number}`]),
      ]);
      const having = this.chance(0.3) ? ` HAVING ${this.filter(tenant)}` : '';
      return `SELECT SUM(${number}) AS id, ${tenant} AS tenant, MIN(${this.text(sources)}) AS v FROM ${from}${where} GROUP BY ${keys}${having}`;
    }
    const id = this.chance(0.15)
      ? this.pick([
          `SUM(${number}) OVER ()`,
          `RANK() OVER (ORDER BY ${this.text(sources)})`,
          `SUM(${number}) OVER (PARTITION BY ${tenant})`,
          `SUM(${number}) OVER (PARTITION BY ${this.text(sources)})`,
        ])
      : depth > 0 && this.chance(0.12)
        ? `(SELECT SUM(id) FROM (${this.query(depth - 1, this.dialect === 'mysql' ? [] : visible)}) s)`
        : number;
    const row = this.on('dp', [`CAST(${source.alias} AS TEXT)`]);
    const value = this.chance(0.1) ? this.pick([...row, 'ssn', `${source.alias}.ssn`]) : this.text(visible);
    return `SELECT ${this.chance(0.1) ? 'DISTINCT ' : ''}${id} AS id, ${tenant} AS tenant, ${value} AS v FROM ${from}${where}`;
  }

  private from(depth: number, outer: Source[], sources: Source[], joinChance = 0.45): string {
    const own: Source[] = [];
    let sql = this.item(depth, outer, [], sources, own);
    while (sources.length < 3 && this.chance(joinChance)) {
      const type = this.pick([
        '',
        '',
        'LEFT',
        'LEFT',
        'RIGHT',
        ',',
        ...this.on('dps', ['FULL']),
        ...this.on('d', ['SEMI', 'ANTI', 'ASOF']),
      ]);
      const left = this.pick(own);
      const before = sources.length;
      const grouped = sources.length < 2 && this.chance(0.15);
      const item = grouped
        ? `(${this.from(0, outer, sources, 1)})`
        : this.item(depth, outer, own, sources, []);
      own.push(...sources.slice(before));
      const right = sources.at(-1) as Source;
      const visible = [...sources, ...outer];
      const parts = [`${left.alias}.id ${type === 'ASOF' ? '>=' : '='} ${right.alias}.id`].filter(
        () => type === 'ASOF' || this.chance(0.6),
      );
      while (parts.length === 0 || this.chance(0.4))
        parts.push(
          this.chance(0.85)
            ? this.condition(this.pick([right, right, left]), visible, 0)
            : this.probe(visible, 0),
        );
      const using = left.tenant && right.tenant && this.chance(0.2);
      sql +=
        type === ','
          ? `, ${item}`
          : ` ${type} JOIN ${item} ${using ? this.pick(['USING (tenant)', 'USING (id, tenant)', 'USING (id)']) : `ON ${parts.join(' AND ')}`}`;
      if (type === 'SEMI' || type === 'ANTI') own.splice(own.length - sources.splice(before).length);
    }
    return sql;
  }

  private item(depth: number, outer: Source[], left: Source[], sources: Source[], own: Source[]): string {
    // Few aliases, so that inner ones shadow outer ones.
    const alias = `${this.pick(['a', 'b'])}${sources.length}`;
    const add = (shape: Omit<Source, 'alias'>, sql: string) => {
      for (const list of [sources, own]) list.push({ alias, ...shape });
      return `${sql} ${alias}`;
    };
    if (this.#ctes.length > 0 && this.chance(0.5)) return add(SHAPE, this.pick(this.#ctes));
    if (depth > 0 && this.chance(0.4)) {
      const lateral = left.length > 0 && this.on('dp', [1]).length > 0 && this.chance(0.4);
      return add(
        SHAPE,
        `${lateral ? 'LATERAL ' : ''}(${this.query(depth - 1, lateral ? [...left, ...outer] : outer)})`,
      );
    }
    const table = this.pick(['orders', 'orders', 'people', 'people', 'plans']);
    return add(TABLES[table] as Source, table);
  }

  private column(source: Source, names = source.numbers) {
    return `${this.chance(0.07) ? '' : `${source.alias}.`}${this.pick(names)}`;
  }

  private text(sources: Source[]) {
    const source = this.pick(sources);
    return this.column(source, source.texts);
  }

  private filter(column: string): string {
    return this.chance(0.8)
      ? this.pick([`${column} = 'acme'`, `${column} IN ('acme')`, `NOT (${column} <> 'acme')`])
      : this.pick([
          `(${column} = 'acme' OR ${column} IS NULL)`,
          `${column} IN ('acme', 'rival')`,
          `${column} <> 'acme'`,
          `${column} >= 'acme'`,
          `lower(${column}) = 'acme'`,
          `COALESCE(${column}, 'acme') = 'acme'`,
          `(${column} = 'acme') IS NOT FALSE`,
        ]);
  }

  private condition(source: Source, visible: Source[], depth: number): string {
    const column = this.column(source, [source.tenant ?? 'label']);
    const other = this.pick(visible);
    if (depth > 0 && this.chance(0.15)) {
      // With no alias on the subquery, a star has no name by which to list its columns.
      const inner =
        this.on('ds', [1]).length > 0 && this.chance(0.3)
          ? `SELECT * FROM (SELECT tenant FROM people ${source.alias} WHERE ${this.filter('tenant')})`
          : `SELECT tenant FROM (${this.query(depth - 1, [])}) s`;
      return `${column} ${this.pick(['IN', 'IN', 'NOT IN'])} (${inner})`;
    }
    if (other === source || this.chance(0.55)) return this.filter(column);
    const equals = this.pick([
      '=',
      '=',
      '=',
      '=',
      '<=',
      this.dialect === 'mysql' ? '<=>' : 'IS NOT DISTINCT FROM',
    ]);
    return `${column} ${equals} ${this.column(other, [other.tenant ?? 'label'])}`;
  }

  private probe(visible: Source[], depth: number): string {
    if (depth <= 0 || this.chance(0.3))
      return this.pick(["ssn < 's4'", `${this.column(this.pick(visible))} ${this.pick(NULL_TESTS)}`]);
    return `${this.pick(['', '', 'NOT '])}EXISTS (${this.query(depth - 1, visible)})`;
  }
}
