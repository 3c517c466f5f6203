import type { ExactNumber, ExactObject } from '../common/yaml/exact-number.js';
import type { AccessSection, CallersSection } from './access-section.js';
import type { DeclaredWrite } from './declared-write.js';
import type { PrincipalScope } from './principal-scope.js';

export type * from './declared-write.js';
export type { PrincipalScope };

/** A contract as loaded: the file's own keys, with every default filled in. Its maps have no prototype. */
export interface Contract {
  /** The absolute path that it was read from, against which `semantic.source.path` resolves. */
  readonly file: string | null;
  readonly name: string;
  readonly version: string;
  readonly semantic: SemanticSection;
  readonly callers?: CallersSection | undefined;
  readonly access?: AccessSection | undefined;
  readonly resources: Resources | null;
  readonly temporal: Temporal | null;
  readonly success_criteria: readonly SuccessCriterion[];
  readonly writes: readonly DeclaredWrite[];
  /** By `schema.table`: the columns that name its rows for a reviewer. */
  readonly labels?: Readonly<Record<string, readonly string[]>> | undefined;
}

export interface SemanticSection {
  readonly source: SourceDeclaration | null;
  readonly allowed_tables: readonly AllowedTables[];
  /** As written, in any case. */
  readonly forbidden_operations: readonly string[];
  /** Functions that pass besides the built-in list. As written, in any case. */
  readonly allowed_functions: readonly string[];
  /** As written. */
  readonly view_folders?: readonly string[] | undefined;
  /** An IANA name: where a metric's days begin, for columns that keep a zone. */
  readonly time_zone?: string | undefined;
  readonly rules: readonly Rule[];
  readonly domains: readonly Domain[];
}

export interface SourceDeclaration {
  readonly type: 'yaml' | 'dbt' | 'cube' | 'ossie';
  readonly path: string | null;
  /** Always in the yaml format. It wins over `path`. */
  readonly inline: ExactObject | null;
  readonly expected_extras: readonly string[] | null;
}

export interface AllowedTables extends PrincipalScope {
  readonly schema: string;
  /** `*` stands for the schema's live tables. */
  readonly tables: readonly string[];
  readonly description: string | null;
  readonly preferred: boolean;
}

export type Enforcement = 'block' | 'warn' | 'log';

/** At most one check is set. A rule with neither is only text for the prompt. */
export interface Rule extends PrincipalScope {
  readonly name: string;
  readonly description: string;
  readonly enforcement: Enforcement;
  /** `schema.table`, or `*` or null for every table. */
  readonly table: string | null;
  readonly query_check: QueryCheck | null;
  readonly result_check: ResultCheck | null;
}

export interface QueryCheck {
  readonly required_filter: string | null;
  readonly required_filter_values: RequiredFilterValues | null;
  readonly no_select_star: boolean | null;
  readonly blocked_columns: readonly string[] | null;
  readonly require_limit: boolean | null;
  readonly max_joins: number | null;
}

/** `String(value)` gives its exact text. */
export type FilterValue = string | ExactNumber;

export interface RequiredFilterValues {
  readonly column: string;
  /** No list is empty. */
  readonly values_by_principal: Readonly<Record<string, readonly FilterValue[]>>;
}

export interface ResultCheck {
  readonly column: string | null;
  readonly min_value: ExactNumber | null;
  readonly max_value: ExactNumber | null;
  readonly not_null: boolean | null;
  readonly min_rows: number | null;
  readonly max_rows: number | null;
}

export interface Domain {
  readonly name: string;
  readonly summary: string;
  readonly description: string;
  readonly tables: readonly string[];
  /** `YYYY-MM-DD`. */
  readonly last_reviewed: string | null;
  readonly business_owner: string | null;
  readonly operational_owner: string | null;
}

export interface Resources {
  readonly cost_limit_usd: number | null;
  readonly max_query_time_seconds: number | null;
  readonly max_retries: number | null;
  readonly max_rows_scanned: number | null;
  readonly token_budget: number | null;
}

export interface Temporal {
  readonly max_duration_seconds: number | null;
}

export interface SuccessCriterion {
  readonly name: string;
  readonly weight: number;
}
