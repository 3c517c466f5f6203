import type { Form } from './policy.js';

/** A week starts on Monday. */
export type Period =
  | 'microsecond'
  | 'millisecond'
  | 'second'
  | 'minute'
  | 'hour'
  | 'day'
  | 'week'
  | 'month'
  | 'quarter'
  | 'year';

export interface Interval {
  /** A whole number, which may be negative. */
  readonly count: number;
  readonly unit: 'second' | 'day' | 'month';
}

export interface Zone {
  /** As IANA has it. */
  readonly name: string;
  /** From the Unix time `at` on, clocks are `offset` seconds ahead of UTC. The first also holds before its time. */
  shifts(): readonly { readonly at: number; readonly offset: number }[];
}

export interface Percentile {
  readonly fraction: number;
  readonly discrete: boolean;
  readonly approximate: boolean;
}

/** The SQL that metrics are compiled to. A time is a date, or a timestamp that is in UTC if it has a zone. */
export interface Metrics {
  /** Without them, a column of any declared type may hold times in any form. */
  readonly hasTimeTypes: boolean;
  /** A time, or its text, as a timestamp with no zone. */
  readonly timestamp: Form;
  /** A time in a form that compares rightly with any other in that form. */
  readonly comparable: Form;
  /** The start of a time's period: a date for a day or more. Null where the engine's times are not so fine. */
  readonly truncate: Readonly<Record<Period, Form | null>>;
  /** Integers. `dow` is 1 (Monday) to 7. */
  readonly part: Readonly<Record<'year' | 'quarter' | 'month' | 'day' | 'dow' | 'doy', Form>>;
  /** A time plus an interval. A day that the month lacks becomes its last. */
  readonly add: (interval: Interval) => Form;
  /** What the clocks of a zone show at a timestamp that keeps a zone. */
  readonly inZone: (zone: Zone) => Form;
  /** Whether a time keeps a zone, for one whose type the catalog does not give. Null where a query cannot tell. */
  readonly keepsZone: Form | null;
  /** A query of the times `t` from `lo` to `hi`, which are timestamps in the one row of the table `{}`. */
  readonly calendar: (step: Interval) => Form;
  /** A select item that repeats its row for `count` days from a date on. Null where an item cannot. */
  readonly daysFrom: ((count: number) => Form) | null;
  /** A number that loses no digits when it is divided. */
  readonly dividend: Form;
  readonly double: Form;
  /** A sum of counts, in the type of a count. */
  readonly bigint: Form;
  readonly average: Form;
  /** Null where the engine has no such aggregate. An exact one is then found by ranking the rows. */
  readonly percentile: (percentile: Percentile) => Form | null;
  readonly hasNullsLast: boolean;
  /** It takes each time for a period of its own, and so sorts all the rows for an ORDER BY unless a CTE is materialized. */
  readonly sortsBeforeGrouping: boolean;
  /** Two NULLs in the first arms of a union make its column text. */
  readonly unionTypesNullsAsText: boolean;
  /** In one WITH. */
  readonly mostCtes: number;
}
