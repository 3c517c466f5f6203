/** From the finest to the coarsest. */
export const GRAINS = [
  'nanosecond',
  'microsecond',
  'millisecond',
  'second',
  'minute',
  'hour',
  'day',
  'week',
  'month',
  'quarter',
  'year',
] as const;

/** `dow` is 1 (Monday) to 7. */
export const DATE_PARTS = ['year', 'quarter', 'month', 'day', 'dow', 'doy'] as const;

export type Grain = (typeof GRAINS)[number];
export type DatePart = (typeof DATE_PARTS)[number];

export const isGrain = (name: string): name is Grain => GRAINS.includes(name as Grain);
export const isDatePart = (name: string): name is DatePart => DATE_PARTS.includes(name as DatePart);

/** The name that stands for each measure's own time dimension. */
export const METRIC_TIME = 'metric_time';

export interface Span {
  readonly count: number;
  /** A `Grain`, or a custom grain of a time spine. */
  readonly grain: string;
}

/** A table with a row for each period. */
export interface TimeSpine {
  /** `schema.table`. */
  readonly table: string;
  readonly column: string;
  readonly grain: Grain;
  readonly customGrains: readonly { readonly name: string; readonly column: string }[];
}

/** Whether it is an IANA name. An offset is not: engines disagree on its sign. */
export function isTimeZone(name: string): boolean {
  try {
    return /^[a-z]/i.test(new Intl.DateTimeFormat('en', { timeZone: name }).resolvedOptions().timeZone);
  } catch {
    return false;
  }
}
