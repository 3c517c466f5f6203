import type { FunctionLists } from '../../functions/function-info.js';

/** Which functions are safe, and how a call is read. */
export interface Functions {
  /** The qualifier that reaches a built-in function even if a user's has its name. */
  readonly unshadowedSchema: string | null;
  readonly safe: FunctionLists;
  /** The qualifiers that a built-in function can have, each with what remains of it in the lists' spelling. */
  readonly builtinQualifiers: ReadonlyMap<string, string>;
  /** Their second argument names the aggregate that they call. */
  readonly callAggregateByName: ReadonlySet<string>;
  /** `x.f` is `f(x)` when `x` has no field `f`. */
  readonly fieldsCanBeCalls: boolean;
  /** `count(t.*)` asks only whether there is a row. */
  readonly countOfStarReadsNoColumn: boolean;
  /** So a quoted lower-case name is a user's function. */
  readonly namesAreUpperCase: boolean;
  /** With more than one argument. */
  readonly minAndMaxCanBeScalar: boolean;
  /** Its one column is named after it. */
  readonly anyCanStandInFrom: boolean;
  /** `'now'::date` */
  readonly castsReadClock: boolean;
  readonly clocksTakeTimeZone: boolean;
  /** When given `'now'`, or no time at all. */
  readonly dateFunctionsReadClock: boolean;
}
