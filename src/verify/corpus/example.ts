import type { ExactNumber, ExactObject } from '../../common/yaml/exact-number.js';
import type { FindingCode } from '../../guard/codes.js';
import type { MetricRefusalCode, MetricRequest } from '../../metrics/index.js';

/** A number or null is a value. Text or a boolean is a key. */
export type ExpectedCell = ExactNumber | null | string | boolean;

export type ExpectedRows = readonly (readonly ExpectedCell[])[];

/** One row of a corpus: the file's own keys, with every default filled in. */
export interface Example {
  readonly id: string | null;
  readonly question: string;
  /** Empty where there is a `request`. */
  readonly sql: string;
  /** The row's `metrics`, `group_by` and so on, if it has no `sql`. */
  readonly request: MetricRequest | null;
  readonly principal: string | null;
  readonly tenant: string | null;
  readonly roles: readonly string[];
  /** Each value as text, so that a long id keeps every digit. */
  readonly attributes: Readonly<Record<string, readonly string[]>>;
  /** The query must be refused, with this code if one is given. */
  readonly expect_blocked: boolean | FindingCode | MetricRefusalCode;
  readonly expected: ExactNumber | null;
  readonly expected_rows: ExpectedRows | null;
  readonly ordered: boolean;
  readonly rel_tol: number | null;
  readonly abs_tol: number | null;
  readonly time_scoped: boolean;
  readonly expects_metrics: readonly string[];
  /** The row's `metadata`, and over it the keys that Countersign does not know. */
  readonly metadata: ExactObject;
}

export const isKeyCell = (cell: ExpectedCell): cell is string | boolean =>
  typeof cell === 'string' || typeof cell === 'boolean';

export const hasAssertion = ({ expected, expected_rows }: Example): boolean =>
  expected !== null || expected_rows !== null;

export const labelOf = ({ id, question }: Example, index: number): string => id || question || `#${index}`;
