// The groups in which a metric moved most. The database ranks them, so that no cap on rows can hide one.
import { Fraction } from '../../common/fraction.js';
import type { Json, JsonObject } from '../../common/json.js';
import type { ReadResult } from '../../engines/engine.js';
import type { CompiledMetrics } from '../../metrics/index.js';
import type { Dialect } from '../../sql/dialect.js';
import { parse } from '../../sql/syntax/parse.js';
import type { Query } from '../../sql/syntax/tree.js';
import { numberIn } from '../scalar.js';
import { ROUNDING, shareOf, valuesJson } from './change-parts.js';

const MOST_GROUPS = 10;

export function fractionIn(cell: Json | undefined): Fraction | null {
  const number = numberIn(cell ?? null);
  return number && Fraction.of(number);
}

/** Each row has the group, its two values, and then of all groups: their number, their two sums, and how many have both values. */
export function movedGroupsQuery(
  periods: readonly [before: CompiledMetrics, after: CompiledMetrics],
  absentIsZero: boolean,
  dialect: Dialect,
): Query {
  const keys = periods[0].columns
    .slice(1)
    .map((_, index) => `g${index}`)
    .join(', ');
  const move = absentIsZero ? 'coalesce(v2, 0) - coalesce(v1, 0)' : 'v2 - v1';
  const outline = parse(
    `WITH _before (${keys}, v) AS (SELECT 1), _after (${keys}, v) AS (SELECT 1),
       _both AS (SELECT ${keys}, v AS v1, NULL AS v2 FROM _before UNION ALL SELECT ${keys}, NULL, v FROM _after),
       _paired AS (SELECT ${keys}, max(v1) AS v1, max(v2) AS v2 FROM _both GROUP BY ${keys})
     SELECT ${keys}, v1, v2, count(*) OVER () AS n, sum(v1) OVER () AS s1, sum(v2) OVER () AS s2, count(v2 - v1) OVER () AS n2
     FROM _paired WHERE coalesce(v1, v2) IS NOT NULL ORDER BY coalesce(abs(${move}), -1) DESC, ${keys} LIMIT ${MOST_GROUPS}`,
    dialect,
  );
  return {
    ...outline,
    ctes: outline.ctes.map((cte, index) => ({ ...cte, query: periods[index]?.query ?? cte.query })),
  };
}

export interface Totals {
  readonly before: Fraction;
  readonly after: Fraction;
}

/** What the rows of `movedGroupsQuery` say of all the groups. */
export function allGroupsIn(
  { rows: [first = []] }: ReadResult,
  totals: Totals | null,
): { count: number; addUp: boolean; somePartial: boolean } {
  const [count, before, after, whole] = first.slice(-4).map((cell) => fractionIn(cell) ?? Fraction.ZERO);
  const isClose = (sum = Fraction.ZERO, total: Fraction): boolean =>
    !sum.minus(total).abs().exceeds(ROUNDING.times(total.abs()));
  return {
    count: count?.toNumber() ?? 0,
    addUp: totals !== null && isClose(before, totals.before) && isClose(after, totals.after),
    somePartial: count?.toNumber() !== whole?.toNumber(),
  };
}

export interface GroupsOptions {
  readonly by: readonly string[];
  readonly absentIsZero: boolean;
  readonly places: number;
  readonly count: number;
  /** The metric's own change, if the groups add up to it. */
  readonly change: Fraction | null;
}

export function groupsJson(
  { rows }: ReadResult,
  { by, absentIsZero, places, count, change }: GroupsOptions,
): JsonObject {
  const absent = absentIsZero ? Fraction.ZERO : null;
  const values = rows.map((row) => ({
    before: fractionIn(row[by.length]) ?? absent,
    after: fractionIn(row[by.length + 1]) ?? absent,
  }));
  const moves = values.map(({ before, after }) => before && after?.minus(before).rounded(places));
  const rest = change?.minus(Fraction.sum(moves.flatMap((move) => move ?? [])));
  const others = count - rows.length;
  // With no other group, what is left is the rounding of floats.
  if (rest && others === 0 && moves[0]) moves[0] = moves[0].plus(rest);
  const moveJson = (move: Fraction | null | undefined): JsonObject => ({
    change: move?.toJSON() ?? null,
    ...(move && change && !change.isZero && { share: shareOf(move, change) }),
  });
  return {
    groups: rows.map((row, index) => ({
      group: Object.fromEntries(by.map((name, column) => [name, row[column] ?? null])),
      ...valuesJson(values[index] ?? { before: null, after: null }),
      ...moveJson(moves[index]),
    })),
    ...(others > 0 && { other_groups: { count: others, ...(rest && moveJson(rest)) } }),
  };
}
