// What metrics compute, as plain data that any source can be put into and a frozen contract can hold. Its SQL is
// text that may have holes (see `sql/holes.ts`); `binding/` parses it for one database.
import { z } from 'zod';
import { GRAINS } from './typed/time.js';

/** One text, or one for each dialect and one under `any`. */
const sql = z.union([z.string(), z.object({ any: z.string() }).catchall(z.string())]);
const texts = z.array(z.string());
const grain = z.enum(GRAINS);
const span = z.object({ count: z.int(), grain: z.string() });

const dimension = z.object({
  name: z.string(),
  sql,
  description: z.string().optional(),
  /** Left out, the column's type decides. */
  kind: z.enum(['categorical', 'time', 'entity']).optional(),
  grain: grain.optional(),
  partition: z.boolean().optional(),
  /** It is a switch: no column, but whichever of these a request sets it to. */
  values: texts.optional(),
  /** Why it cannot be used. */
  unsupported: z.string().optional(),
});

const dataset = z.object({
  name: z.string(),
  table: z.string().optional(),
  /** Wins over `table`, which is then the one table whose rows it picks, by `conditions`. */
  query: z.string().optional(),
  conditions: texts.optional(),
  /** Each is SQL. */
  key: z.array(sql),
  dimensions: z.array(dimension),
  /** Its stored columns are dimensions too, and SQL can name its dimensions like columns. */
  open: z.boolean().optional(),
  /** The entities through which its dimensions are named. */
  entities: texts.optional(),
  validity: z.object({ start: z.string(), end: z.string() }).optional(),
  /** The Ossie model that it belongs to. */
  scope: z.string().optional(),
  unsupported: z.string().optional(),
});

const join = z.object({
  from: z.string(),
  to: z.string(),
  type: z.enum(['many_to_one', 'one_to_one', 'one_to_many', 'many_to_many']),
  /** A condition, or pairs that must be equal: SQL over `from`, and SQL over `to`. */
  on: z.union([z.string(), z.array(z.tuple([sql, sql]))]),
  label: z.string(),
  /** The partitions of `to` that `from` lacks. With them matched too, it would lead to one row. */
  unmatched: texts.optional(),
  preferred: z.boolean().optional(),
  filter: z.string().optional(),
});

const measure = z.object({
  dataset: z.string(),
  aggregate: z.enum(['sum', 'count', 'count_distinct', 'avg', 'min', 'max', 'percentile']),
  /** `*` counts rows. */
  sql: z.string(),
  percentile: z.object({ fraction: z.number(), discrete: z.boolean(), approximate: z.boolean() }).optional(),
  filters: texts,
  /** A dimension of the dataset, as are those of `snapshot`. */
  time: z.string().optional(),
  snapshot: z.object({ dimension: z.string(), choice: z.enum(['min', 'max']), per: texts }).optional(),
  fill_nulls_with: z.number().optional(),
  join_to_timespine: z.boolean().optional(),
});

const offset = z.union([
  z.object({ kind: z.enum(['window', 'rows']), span }),
  z.object({ kind: z.literal('to-grain'), grain: z.string() }),
]);

const input = z.object({ alias: z.string(), metric: z.string(), filters: texts, offset: offset.optional() });

const common = {
  name: z.string(),
  filters: texts,
  default_grain: grain.optional(),
  /** In words, how it is taken that nothing here can say. With this it is described, and never compiled. */
  beyond: z.string().optional(),
};

const metric = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('simple'), ...common, measure }),
  z.object({ kind: z.literal('ratio'), ...common, numerator: input, denominator: input }),
  z.object({
    kind: z.literal('formula'),
    ...common,
    /** Over aggregates of columns, `inputs` and other metrics. */
    sql,
    inputs: z.array(input),
    /** Whose a bare column is: the first of these that has it. */
    datasets: texts,
    /** The first of `datasets` is the one whose rows are aggregated, even where it only leads to the columns. */
    rooted: z.boolean().optional(),
    /** A dimension, named as in a request. */
    time: z.string().optional(),
    scope: z.string().optional(),
    /** A count that it takes from another metric is 0, and not NULL, where that has no rows. */
    counts_from_zero: z.boolean().optional(),
    /** What `sql` comes to for each value of the switch `on`. A case with no value takes the rest. */
    switch: z
      .object({ on: z.string(), cases: z.array(z.object({ value: z.string().optional(), sql: z.string() })) })
      .optional(),
  }),
  z.object({
    kind: z.literal('cumulative'),
    ...common,
    measure,
    window: span.optional(),
    grain_to_date: z.string().optional(),
    period_aggregate: z.enum(['first', 'last', 'average', 'end']),
  }),
  z.object({
    kind: z.literal('conversion'),
    ...common,
    base: measure,
    conversion: measure,
    /** Pairs of a dimension or column of the base, and one of the conversion. */
    matches: z.array(z.tuple([z.string(), z.string()])),
    window: span.optional(),
    calculation: z.enum(['conversion_rate', 'conversions']),
  }),
  z.object({ kind: z.literal('unsupported'), name: z.string(), reason: z.string() }),
]);

const view = z.object({
  name: z.string(),
  /** Each join path of the view, with the names that it gives to dimensions of the path's last dataset. */
  paths: z.array(z.object({ datasets: texts, dimensions: z.array(z.tuple([z.string(), z.string()])) })),
});

export const definitionsSchema = z.object({
  /** `listing__country`, or `listings.country`. */
  naming: z.enum(['entities', 'datasets']),
  datasets: z.array(dataset),
  joins: z.array(join),
  metrics: z.array(metric),
  views: z.array(view),
  time_spines: z.array(
    z.object({
      table: z.string(),
      column: z.string(),
      grain,
      custom_grains: z.array(z.object({ name: z.string(), column: z.string() })),
    }),
  ),
});

export type Definitions = z.infer<typeof definitionsSchema>;
export type Sql = z.infer<typeof sql>;
export type DatasetDefinition = z.infer<typeof dataset>;
export type DimensionDefinition = z.infer<typeof dimension>;
export type JoinDefinition = z.infer<typeof join>;
export type MeasureDefinition = z.infer<typeof measure>;
export type InputDefinition = z.infer<typeof input>;
export type MetricDefinition = z.infer<typeof metric>;
export type ViewDefinition = z.infer<typeof view>;
export type DefinitionOf<Kind> = Extract<MetricDefinition, { kind: Kind }>;
