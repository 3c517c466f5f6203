/** What the printer must choose, where the grammar does not settle it. */
export interface Printing {
  readonly quoteName: (name: string) => string;
  readonly quoteString: (value: string) => string;
  /** Where `IGNORE NULLS` goes: around a call's own ORDER BY, or after its parentheses. */
  readonly nullTreatment: 'before-order' | 'after-order' | 'after-call';
  readonly starExclusion: 'EXCEPT' | 'EXCLUDE';
  /** When a set operation that is the first arm of another goes without parentheses. */
  readonly bareFirstArm: 'always' | 'unless-intersect' | 'never';
  /** `quoteString` writes a string with a backslash as `E'…'`. */
  readonly backslashMakesEscapeString: boolean;
  /** The engine refuses a long flat chain of AND or OR. */
  readonly groupsLongChains: boolean;
  /** The engine could give a later ON to an earlier join that has none. */
  readonly groupsJoinWithoutOn: boolean;
  /** `UNION DISTINCT` */
  readonly setOperationsNeedQuantifier: boolean;
  /** `FROM DUAL` stands in for a missing one. */
  readonly whereNeedsFrom: boolean;
}
