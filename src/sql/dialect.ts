export const DIALECTS = ['duckdb', 'postgres', 'sqlite', 'mysql', 'bigquery', 'snowflake'] as const;

export type Dialect = (typeof DIALECTS)[number];
