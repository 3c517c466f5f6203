// The contract's `callers` and `access`. A key that has its default is undefined, so no digest covers it.

export type AttributeType = 'text' | 'integer' | 'uuid';

/** Every policy may ask for these, as `:principal` and `:tenant`. */
export const BUILT_IN_ATTRIBUTES: readonly string[] = ['principal', 'tenant'];

export interface Attribute {
  readonly type: AttributeType;
  readonly list?: boolean | undefined;
  /** Its place in a JWT, as a dotted path. The attribute's name by default. */
  readonly claim?: string | undefined;
}

export interface CallersSection {
  /** The place of the roles in a JWT, as a dotted path. `roles` by default. */
  readonly roles_claim?: string | undefined;
  readonly attributes?: Readonly<Record<string, Attribute>> | undefined;
}

/** It grants the rows that meet both `where` and `through`. At least one is set. */
export interface RowEntry {
  /** `schema.table` or `schema.*`. */
  readonly table: string;
  /** With `schema.*`: only the tables that have this column. */
  readonly column?: string | undefined;
  /** It applies to a caller with any of these. Left out, it applies to all. */
  readonly roles?: readonly string[] | undefined;
  readonly where?: string | undefined;
  /** From a column of the table to the `schema.table.column` that it refers to. All lead to one table. */
  readonly through?: Readonly<Record<string, string>> | undefined;
}

export const MASK_NAMES = ['email', 'last4', 'redact', 'nullify', 'year', 'hash'] as const;

export type MaskName = (typeof MASK_NAMES)[number];

export interface MaskEntry {
  /** `schema.table.column`. */
  readonly column: string;
  readonly mask: MaskName | { readonly sql: string };
  readonly except_roles?: readonly string[] | undefined;
}

export interface AccessSection {
  readonly rows?: readonly RowEntry[] | undefined;
  /** Each is `schema.table` or `schema.*`. */
  readonly shared?: readonly string[] | undefined;
  readonly masks?: readonly MaskEntry[] | undefined;
}

/** Splits `schema.table.column` at its last dot. */
export function splitColumn(dotted: string): { readonly table: string; readonly column: string } {
  const dot = dotted.lastIndexOf('.');
  return { table: dotted.slice(0, dot), column: dotted.slice(dot + 1) };
}
