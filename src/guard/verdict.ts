import type { TableName } from '../sql/catalog.js';
import type { FindingCode } from './codes.js';

export interface Finding {
  /** Stable, in kebab-case, such as `parse-error`. */
  readonly code: FindingCode;
  /** The cause and what would pass. It reveals nothing that the caller may not see. */
  readonly message: string;
  /** The contract's rule, if one raised it. */
  readonly rule?: string;
  /** In the caller's text, counted from 1. */
  readonly position?: { readonly line: number; readonly column: number };
}

export interface Findings {
  readonly violations: readonly Finding[];
  readonly warnings: readonly Finding[];
  readonly logMessages: readonly Finding[];
}

/** The stored column that an output column shows, unchanged through every scope. */
export interface StoredOrigin {
  readonly table: TableName;
  readonly column: string;
  /** The query's own conditions choose the value, so showing it proves nothing. */
  readonly pinned: boolean;
}

export interface CheckedQuery {
  /** Printed from the checked tree. Only this text may reach an engine. */
  readonly sql: string;
  /** The key of the `hash` mask, if `sql` refers to it. It must reach the engine and nothing else. */
  readonly parameters: readonly string[];
  /** It reads a column that is masked for the caller, in any clause. */
  readonly readsMasked: boolean;
  /** On a connection that is not the gateway's, `sql` could tell of a hidden row. */
  readonly needsOurSettings: boolean;
  /** False where `sql` lacks a mask, for want of a catalog. It must then be neither run nor shown. */
  readonly complete: boolean;
  readonly tables: readonly TableName[];
  /** Those of `tables` of which the caller sees only some rows. */
  readonly filtered: readonly TableName[];
  /** The first construct that makes the result depend on the clock, such as `CURRENT_DATE`. */
  readonly relativeTime: string | null;
  /** The name that the caller's own text would give a column that the engine has named so. */
  columnName(engineName: string): string;
  /**
   * For each output column: its origin, or null if it is computed, has several, or can be an outer join's
   * padding. Columns past the end of the list have none.
   */
  origins(): readonly (StoredOrigin | null)[];
}

export type Verdict = Findings &
  ({ readonly allowed: true; readonly query: CheckedQuery } | { readonly allowed: false });
