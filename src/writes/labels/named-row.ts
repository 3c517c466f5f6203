// Rows as a reviewer knows them. Labels come from the database, and never reach the agent.
import type { JsonObject } from '../../common/json.js';

export interface NamedRow {
  /** `schema.table`. */
  readonly table: string;
  /** Empty where the table has no key, or the proposer may not read it. */
  readonly key: JsonObject;
  /** Such as "Ana Silva". Null where the table has no columns to make one of. */
  readonly label: string | null;
}

export interface CitedRow extends NamedRow {
  /** Whose it is: the rows of the target's table that its foreign keys lead to, or else the rows that it names. */
  readonly owners: readonly NamedRow[];
  /** It belongs to another row of the target's table than the one that is written, and so vouches for nothing. */
  readonly isAnothers: boolean;
}

/** The labels of the rows that a foreign key's field names. */
export interface FieldLabels {
  readonly before: string | null;
  readonly after: string | null;
}
