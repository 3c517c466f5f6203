// Three years of sales, their model, and questions on them with the SQL that a careful person would write.
import type { MetricRequest } from '../../dist/metrics/index.js';

export const tablesAndRows = (rows: number) => `
CREATE TABLE customers AS SELECT n AS id, 'region ' || n % 12 AS region FROM generate_series(0, 49999) AS g(n);
CREATE TABLE tags AS SELECT n AS id, n % 1000 AS product_id, 'tag ' || n % 7 AS tag FROM generate_series(0, 2499) AS g(n);
CREATE TABLE sales AS SELECT n AS id, n % 49999 AS customer_id, n % 997 AS product_id, CAST(100 + n % 9973 AS INTEGER) AS cents,
  n % 5 = 0 AS is_online, TIMESTAMP '2022-01-01' + n * INTERVAL '${Math.floor(94_694_400_000 / rows)} milliseconds' AS sold_at
  FROM generate_series(0, ${rows - 1}) AS g(n);
CREATE TABLE refunds AS SELECT id, customer_id, cents, sold_at + INTERVAL '3 days' AS sold_at FROM sales WHERE id % 20 = 0;`;

const entities = (own: string, ...others: string[]) => [
  { name: own, type: 'primary', expr: 'id' },
  ...others.map((name) => ({ name, type: 'foreign', expr: `${name}_id` })),
];
const label = (name: string) => ({ name, type: 'categorical' });
const SOLD = { name: 'sold_at', type: 'time', type_params: { time_granularity: 'day' } };

const MODELS = {
  customers: { entities: entities('customer'), dimensions: [label('region')] },
  tags: { entities: [{ name: 'product', type: 'natural', expr: 'product_id' }], dimensions: [label('tag')] },
  sales: {
    entities: entities('sale', 'customer', 'product'),
    dimensions: [SOLD, label('is_online')],
    measures: [
      { name: 'revenue', agg: 'sum', expr: 'cents' },
      { name: 'buyers', agg: 'count_distinct', expr: 'customer_id' },
    ],
  },
  refunds: {
    entities: entities('refund', 'customer'),
    dimensions: [SOLD],
    measures: [{ name: 'refunded', agg: 'sum', expr: 'cents' }],
  },
};

const ONLINE = { where_filters: [{ where_sql_template: "{{ Dimension('sale__is_online') }}" }] };
const A_MONTH_AGO = { name: 'revenue', alias: 'earlier', offset_window: { count: 1, granularity: 'month' } };

export const manifestIn = (schema: string) => ({
  semantic_models: Object.entries(MODELS).map(([name, model]) => ({
    name,
    node_relation: { alias: name, schema_name: schema },
    defaults: { agg_time_dimension: 'sold_at' },
    ...model,
  })),
  metrics: [
    ...['revenue', 'buyers', 'refunded'].map((name) => ({
      name,
      type: 'simple',
      type_params: { measure: { name } },
    })),
    {
      name: 'online_share',
      type: 'ratio',
      type_params: { numerator: { name: 'revenue', filter: ONLINE }, denominator: { name: 'revenue' } },
    },
    {
      name: 'growth',
      type: 'derived',
      type_params: { expr: 'revenue - earlier', metrics: [{ name: 'revenue' }, A_MONTH_AGO] },
    },
    {
      name: 'last_week',
      type: 'cumulative',
      type_params: {
        measure: { name: 'revenue' },
        cumulative_type_params: { window: { count: 7, granularity: 'day' } },
      },
    },
  ],
});

const MONTH = "CAST(date_trunc('month', sold_at) AS date)";
const monthly = (table: string) => `SELECT ${MONTH} AS month, sum(cents) AS total FROM ${table} GROUP BY 1`;
const BY_MONTH = ['metric_time__month'];

export const QUESTIONS: Record<string, [MetricRequest, string]> = {
  'a sum by month': [{ metrics: ['revenue'], group_by: BY_MONTH }, `${monthly('sales')} ORDER BY 1`],
  'a sum and a distinct count by a joined dimension, for a quarter': [
    {
      metrics: ['revenue', 'buyers'],
      group_by: ['customer__region'],
      time_range: { start: '2023-01', end: '2023-03' },
    },
    `SELECT region, sum(cents), count(DISTINCT customer_id) FROM sales LEFT JOIN customers c ON c.id = customer_id
     WHERE sold_at >= '2023-01-01' AND sold_at < '2023-04-01' GROUP BY 1 ORDER BY 1`,
  ],
  'a filtered ratio': [
    { metrics: ['online_share'], group_by: BY_MONTH },
    `SELECT ${MONTH}, CAST(sum(cents) FILTER (WHERE is_online) AS double precision) / sum(cents) FROM sales GROUP BY 1 ORDER BY 1`,
  ],
  'two facts': [
    { metrics: ['revenue', 'refunded'], group_by: BY_MONTH },
    `SELECT month, s.total, r.total FROM (${monthly('sales')}) s FULL JOIN (${monthly('refunds')}) r USING (month) ORDER BY 1`,
  ],
  'growth on the month before': [
    { metrics: ['growth'], group_by: BY_MONTH, limit: 36 },
    `SELECT month, total - lag(total) OVER (ORDER BY month) FROM (${monthly('sales')}) m ORDER BY 1`,
  ],
  'a rolling week': [
    { metrics: ['last_week'], group_by: ['metric_time'], limit: 1000 },
    `SELECT sold, sum(total) OVER (ORDER BY sold RANGE INTERVAL '6 days' PRECEDING)
     FROM (SELECT CAST(sold_at AS date) AS sold, sum(cents) AS total FROM sales GROUP BY 1) d ORDER BY 1 LIMIT 1000`,
  ],
  'a sum across a to-many join': [
    { metrics: ['revenue'], group_by: ['product__tag'] },
    `SELECT tag, sum(cents) FROM sales LEFT JOIN (SELECT DISTINCT product_id, tag FROM tags) t USING (product_id) GROUP BY 1 ORDER BY 1`,
  ],
};
