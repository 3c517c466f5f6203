// A random schema with its rows, its metrics and requests on them. The joins form a tree, so each path is the only one.
import type { Random } from '../../support/random.js';

export type Row = Record<string, number | string | null>;

export interface Table {
  name: string;
  rows: Row[];
  /** Each is named by the column `<parent>_id`. */
  parents: Table[];
  /** Under the policy, a caller sees only its tenant's rows. */
  isPrivate: boolean;
}

export interface Test {
  table: Table;
  sql: string;
  holds(row: Row | null): boolean;
}

export const AGGREGATES = {
  sum: 'SUM(amount)',
  rows: 'COUNT(*)',
  count: 'COUNT(amount)',
  distinct: 'COUNT(DISTINCT amount)',
  avg: 'AVG(amount)',
  max: 'MAX(amount)',
  median: 'MEDIAN(amount)',
  share: 'SUM(amount) / MAX(tenant)',
};

export interface Metric {
  name: string;
  table: Table;
  kind: keyof typeof AGGREGATES;
  filter: Test | null;
}

export interface Question {
  metrics: Metric[];
  /** Null is the month of `metric_time`. */
  groups: (Table | null)[];
  /** ORed. */
  where: Test[];
  range: { start: string; end: string } | null;
}

export const SHAPES = ['star', 'snowflake', 'many-to-many'] as const;

const DAYS = ['2024-01-01', '2024-01-31', '2024-02-01', '2024-02-29', '2024-03-15'];

function testOf(random: Random, table: Table): Test {
  const bound = random.below(6);
  return random.pick<Test>([
    { table, sql: `${table.name}.label = 'a'`, holds: (row) => row?.label === 'a' },
    { table, sql: `${table.name}.label IS NULL`, holds: (row) => (row?.label ?? null) === null },
    { table, sql: `${table.name}.amount > ${bound}`, holds: (row) => Number(row?.amount ?? -1) > bound },
  ]);
}

export function randomWorld(
  random: Random,
  prefix: string,
  shape: (typeof SHAPES)[number],
  hasMedian: boolean,
) {
  const tables: Table[] = [];
  const add = (parents: Table[] = []) => {
    const table = { name: `${prefix}_${tables.length}`, rows: [], parents, isPrivate: random.chance(0.6) };
    tables.push(table);
    return table;
  };
  const fact = add();
  for (let count = 2 + random.below(2); count > 0; count--) {
    const near = shape === 'star' ? fact : random.pick(tables);
    if (shape !== 'many-to-many' || random.chance(0.25)) near.parents.push(add());
    else add(random.chance(0.7) ? [near, add()] : [near]);
  }
  const orNull = <Value>(value: Value) => (random.chance(0.15) ? null : value);
  for (const table of tables)
    table.rows = random.several(4, 6 + 4 * table.parents.length, (id) => ({
      id,
      label: orNull(random.pick(['a', 'b', 'c'])),
      amount: orNull(random.below(9)),
      happened: orNull(random.pick(DAYS)),
      tenant: 1 + random.below(2),
      // Some of these lead to no row.
      ...Object.fromEntries(table.parents.map(({ name }) => [`${name}_id`, orNull(random.below(6))])),
    }));
  const metrics = random.several(12, 12, (position): Metric => {
    const table = random.chance(0.5) ? fact : random.pick(tables);
    const kind = random.pick(
      Object.keys(AGGREGATES).filter((each) => hasMedian || each !== 'median') as Metric['kind'][],
    );
    const filter = random.chance(0.4)
      ? testOf(random, random.chance(0.6) ? table : random.pick(tables))
      : null;
    return { name: `${prefix}_m${position}`, table, kind, filter };
  });
  const question = (): Question => ({
    metrics: [...new Set(random.several(1, 4, () => random.pick(metrics)))],
    groups: [...new Set(random.several(0, 3, () => (random.chance(0.2) ? null : random.pick(tables))))],
    where: random.chance(0.4) ? random.several(1, 2, () => testOf(random, random.pick(tables))) : [],
    range: random.chance(0.2) ? { start: '2024-01-31', end: '2024-02-01' } : null,
  });
  return { tables, metrics, question };
}

export type World = ReturnType<typeof randomWorld>;

export function setupOf({ name, rows, parents }: Table) {
  const keys = parents.map((parent) => `, ${parent.name}_id INTEGER`).join('');
  const literal = (value: Row[string]) => (typeof value === 'string' ? `'${value}'` : String(value));
  return `CREATE TABLE ${name} (id INTEGER PRIMARY KEY, label VARCHAR(5), amount INTEGER, happened DATE, tenant INTEGER${keys});
    INSERT INTO ${name} VALUES ${rows.map((row) => `(${Object.values(row).map(literal)})`)};`;
}

export const modelOf = (worlds: World[], schema: string, type: string) => ({
  metrics: worlds
    .flatMap((world) => world.metrics)
    .map(({ name, table, kind, filter }) => ({
      name,
      sql_expression: AGGREGATES[kind],
      source_model: `${schema}.${table.name}`,
      time_column: 'happened',
      filters: filter ? [filter.sql] : [],
    })),
  relationships: worlds
    .flatMap((world) => world.tables)
    .flatMap(({ name, parents }) =>
      parents.map((parent) => ({
        from: `${schema}.${name}.${parent.name}_id`,
        to: `${schema}.${parent.name}.id`,
        type,
      })),
    ),
});

export const requestOf = ({ metrics, groups, where, range }: Question) => ({
  metrics: metrics.map(({ name }) => name),
  group_by: groups.map((table) => (table ? `${table.name}.label` : 'metric_time__month')),
  where: where.map(({ sql }) => sql).join(' OR '),
  time_range: range,
});
