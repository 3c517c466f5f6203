import type { Catalog, ColumnType, TypeFamily } from '../../catalog.js';

/** SQL in which each `{}` stands for one and the same operand. */
export type Form = string;

export type MomentFamily = 'date' | 'timestamp' | 'timestamptz';

/** The SQL that an access policy is made of. */
export interface Policy {
  /** It ends a subquery so that the engine moves no outer expression inside. Null where none is known. */
  readonly fence: string | null;
  /** The planner tries an outer condition on a column's statistics, which hold hidden values, unless it meets a union. */
  readonly fenceNeedsUnion: boolean;
  /** The fence holds only on a connection that has some optimizers switched off, as ours have. */
  readonly fenceNeedsSettings: boolean;
  /** So do a policy's own subqueries, on this server. */
  readonly subqueriesNeedSettings: (catalog: Catalog | null) => boolean;
  /** Merged into a query that has this, a policy's subquery can give wrong rows, so it is fenced there. */
  readonly mergesWronglyUnder: 'window' | 'offset' | null;
  /** Text in a form that compares byte for byte, whatever its collation or padding. */
  readonly exactText: Form;
  /** A string that brings a binary collation into whatever function or operator takes it. */
  readonly binaryString: (catalog: Catalog | null) => Form;
  /** Where the catalog says that a text column does not compare loosely, `=` on it is exact. */
  readonly plainTextIsExact: 'always' | 'in-tables' | 'never';
  /** Values of any two types compare without an error. */
  readonly comparisonsNeverFail: boolean;
  /** A string as a value of this family, for an engine that does not convert it unasked. */
  readonly stringAs: (family: TypeFamily) => Form;
  /** A date widens to a timestamp in a comparison, and never overflows. */
  readonly momentsCompareSafely: boolean;
  /** A subquery in FROM is run again for each outer row, and gains by a condition on that row. */
  readonly copiesOuterConditions: boolean;
  /** The engine lists all the rows of `IN (SELECT …)`, even to test one row. */
  readonly listsInSubqueries: boolean;
  /** Only a real table's primary key lets a grouped query show the table's other columns. */
  readonly keyGroupsOnlyTables: boolean;
  /** Types that cannot be grouped by, and how a group's one value of such a type is shown under its name. */
  readonly ungroupable: { readonly types: RegExp; readonly anyValue: (name: string) => Form } | null;
  readonly samplesSubqueries: boolean;
  /** Bare words that are a value only if no column in sight, an outer query's included, has that name. */
  readonly shadowableWords: RegExp | null;
  /** A table is printed with its database's name, since `schema.table` can mean `database.table`. */
  readonly namesDatabase: boolean;
  readonly masks: Masks;
}

/** Each gives NULL for NULL. */
export interface Masks {
  /** Any value as text, which is the operand of `email`, `last4` and `redact`. */
  readonly text: Form;
  readonly email: Form;
  readonly last4: Form;
  readonly redact: Form;
  /** HMAC-SHA256 in hex. The query's two parameters are the inner and the outer key. Null where it cannot run. */
  readonly hash: Form | null;
  readonly year: (family: MomentFamily) => Form;
  /** Makes masked text compare and sort as the text column itself does. */
  readonly likeColumn: (type: ColumnType) => Form;
}
