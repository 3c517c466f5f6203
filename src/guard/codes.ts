/** Every code that the guard gives a violation, a warning or a log message. Codes never change meaning. */
export const FINDING_CODES = [
  'parse-error',
  'multiple-statements',
  'not-a-query',
  'forbidden-operation',
  'unsupported-syntax',
  'query-too-large',
  'query-too-deep',
  'table-not-allowed',
  'function-not-allowed',
  'type-not-allowed',
  'unknown-column',
  'system-column',
  'blocked-column',
  'missing-filter',
  'filter-value-not-allowed',
  'principal-not-listed',
  'select-star',
  'missing-limit',
  'too-many-joins',
  'result-check',
  'join-key',
  'join-filter',
  'fan-out',
] as const;

export type FindingCode = (typeof FINDING_CODES)[number];
