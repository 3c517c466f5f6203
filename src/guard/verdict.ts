import type { TableName } from '../sql/catalog.js';

export interface Finding {
  /** Stable, in kebab-case, such as `parse-error`. */
  readonly code: string;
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
  readonly tables: readonly TableName[];
  /**
   * The name that the caller's own text would give each output column, where the printed SQL would give
   * another; null where the engine's name stands.
   */
  readonly columnNames: readonly (string | null)[];
  /** The first construct that makes the result depend on the clock, such as `CURRENT_DATE`. */
  readonly relativeTime: string | null;
  /** For each output column: its origin, or null if it is computed or has several. */
  origins(): readonly (StoredOrigin | null)[];
}

export type Verdict = Findings &
  ({ readonly allowed: true; readonly query: CheckedQuery } | { readonly allowed: false });
