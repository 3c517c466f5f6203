import type { Json } from '../../common/json.js';

/** What one caller may know before its first call. Plain JSON, made afresh for each prompt. No text is escaped. */
export interface PromptView {
  /** The contract's name. */
  readonly name: string;
  /** The schemas that the contract describes or prefers. */
  readonly schemas: readonly {
    readonly name: string;
    readonly description: string | null;
    readonly preferred: boolean;
  }[];
  readonly tables: readonly { readonly schema: string; readonly name: string }[];
  /** Each `schema.table` of which the caller sees only its own rows. */
  readonly filteredTables: readonly string[];
  /** Each `schema.table` with a column that is masked for the caller. */
  readonly maskedTables: readonly string[];
  readonly forbiddenOperations: readonly string[];
  readonly rules: readonly {
    readonly name: string;
    readonly description: string;
    readonly enforcement: 'block' | 'warn';
    /** The values to which the caller must hold a column, as SQL literals. */
    readonly ownValues: { readonly column: string; readonly literals: readonly string[] } | null;
  }[];
  /** Those that can apply, by their keys in the contract. */
  readonly limits: Readonly<Record<string, number>>;
  readonly domains: readonly {
    readonly name: string;
    readonly summary: string;
    readonly metricCount: number;
  }[];
  readonly metrics: readonly { readonly name: string; readonly description: string }[];
  readonly relationships: readonly {
    readonly from: { readonly table: string; readonly columns: readonly string[] };
    readonly to: { readonly table: string; readonly columns: readonly string[] };
    readonly type: string;
    readonly description: string;
    readonly preferred: boolean;
    readonly requiredFilter: string | null;
  }[];
  /** Those that `extraSections` names, in its order. */
  readonly extras: readonly { readonly name: string; readonly value: Json }[];
  readonly writes: readonly {
    readonly tool: string;
    readonly description: string | null;
    readonly steps: readonly { readonly operation: string; readonly table: string }[];
    readonly maxRows: number | null;
  }[];
}

/** Returns the system prompt. `standard` draws the usual one, of this view or of a changed one. */
export type PromptRenderer = (view: PromptView, standard: (view: PromptView) => string) => string;
