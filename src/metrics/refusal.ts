export const METRIC_REFUSAL_CODES = [
  'invalid-request',
  'request-too-large',
  'unknown-metric',
  'unknown-dimension',
  'unreachable-dimension',
  'ambiguous-dimension',
  'ambiguous-path',
  'no-key',
  'masked-column',
  'needs-time',
  'unsupported-metric',
] as const;

export type MetricRefusalCode = (typeof METRIC_REFUSAL_CODES)[number];

/** A request that has no right answer. Nothing in it names what the caller may not see. */
export class MetricRefusal extends Error {
  constructor(
    readonly code: MetricRefusalCode,
    message: string,
    /** Names that would pass in place of the one refused. */
    readonly choices: readonly string[] = [],
  ) {
    super(message);
  }
}

export const invalid = (message: string): MetricRefusal => new MetricRefusal('invalid-request', message);

export const unsupported = (message: string): MetricRefusal =>
  new MetricRefusal('unsupported-metric', message);
