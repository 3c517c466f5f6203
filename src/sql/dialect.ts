export const DIALECTS = ['duckdb', 'postgres', 'sqlite', 'mysql', 'trino', 'bigquery', 'snowflake'] as const;

export type Dialect = (typeof DIALECTS)[number];
