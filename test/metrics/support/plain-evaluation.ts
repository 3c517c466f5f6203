// What a request means, worked out row by row.
import type { Metric, Question, Row, Table } from './random-world.js';

type Match = Map<Table, Row | null>;

function aggregate(kind: Metric['kind'], rows: Row[]) {
  const values = rows.flatMap(({ amount }) => (amount === null ? [] : Number(amount))).sort((a, b) => a - b);
  if (kind === 'rows') return rows.length;
  if (kind === 'count') return values.length;
  if (kind === 'distinct') return new Set(values).size;
  if (values.length === 0) return null;
  const sum = values.reduce((a, b) => a + b);
  const middle = (values.length - 1) / 2;
  return {
    sum,
    avg: sum / values.length,
    max: Math.max(...values),
    median: (Number(values[Math.floor(middle)]) + Number(values[Math.ceil(middle)])) / 2,
    share: sum / Math.max(...rows.map(({ tenant }) => Number(tenant))),
  }[kind];
}

/** With a `tenant`, other tenants' rows of private tables do not exist. */
export function evaluate(
  tables: Table[],
  { metrics, groups, where, range }: Question,
  tenant: number | null,
) {
  const rowsOf = ({ rows, isPrivate }: Table) =>
    rows.filter((row) => tenant === null || !isPrivate || row.tenant === tenant);
  const beside = (table: Table, from: Table | null) =>
    tables.filter(
      (other) => other !== from && (table.parents.includes(other) || other.parents.includes(table)),
    );
  const leadsTo = (table: Table, from: Table, wanted: Table[]): boolean =>
    wanted.includes(table) || beside(table, from).some((next) => leadsTo(next, table, wanted));

  /** Every way to go from one row to the wanted tables, by left joins. */
  function matches(table: Table, row: Row | null, from: Table | null, wanted: Table[]): Match[] {
    let found: Match[] = [new Map([[table, row]])];
    for (const next of beside(table, from).filter((each) => leadsTo(each, table, wanted))) {
      const joins = (other: Row) =>
        table.parents.includes(next)
          ? row?.[`${next.name}_id`] === other.id
          : row && other[`${table.name}_id`] === row.id;
      const others = rowsOf(next).filter(joins);
      const beyond = (others.length > 0 ? others : [null]).flatMap((other) =>
        matches(next, other, table, wanted),
      );
      found = found.flatMap((near) => beyond.map((far) => new Map([...near, ...far])));
    }
    return found;
  }

  const monthOf = (day: Row[string] | undefined) => (day ? `${String(day).slice(0, 7)}-01` : null);
  const period = (day: string) => (groups.includes(null) ? String(monthOf(day)) : day);
  const isInRange = ({ happened }: Row) =>
    !range ||
    (typeof happened === 'string' &&
      period(happened) >= period(range.start) &&
      period(happened) <= period(range.end));
  const results = new Map<string, (number | null)[]>();
  for (const [position, { table, kind, filter }] of metrics.entries()) {
    const wanted = [...groups, filter?.table, ...where.map((test) => test.table)].filter((each) => !!each);
    const members = new Map<string, Set<Row>>(groups.length === 0 ? [['[]', new Set()]] : []);
    for (const row of rowsOf(table).filter(isInRange))
      for (const match of matches(table, row, null, wanted)) {
        const passes = (test: NonNullable<typeof filter>) => test.holds(match.get(test.table) ?? null);
        if ((filter && !passes(filter)) || (where.length > 0 && !where.some(passes))) continue;
        const key = JSON.stringify(
          groups.map((each) => (each ? (match.get(each)?.label ?? null) : monthOf(row.happened))),
        );
        members.set(key, (members.get(key) ?? new Set<Row>()).add(row));
      }
    for (const [key, rows] of members)
      results.set(
        key,
        (results.get(key) ?? metrics.map(() => null)).with(position, aggregate(kind, [...rows])),
      );
  }
  return Array.from(results, ([key, values]): unknown[] => [...JSON.parse(key), ...values]);
}
