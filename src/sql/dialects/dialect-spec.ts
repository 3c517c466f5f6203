import type { Dialect } from '../dialect.js';
import type { Calls } from './questions/calls.js';
import type { Columns } from './questions/columns.js';
import type { Comparisons } from './questions/comparisons.js';
import type { Expressions } from './questions/expressions.js';
import type { Functions } from './questions/functions.js';
import type { Lexical } from './questions/lexical.js';
import type { Literals } from './questions/literals.js';
import type { Metrics } from './questions/metrics.js';
import type { Names } from './questions/names.js';
import type { Policy } from './questions/policy.js';
import type { Printing } from './questions/printing.js';
import type { Queries } from './questions/queries.js';
import type { Scopes } from './questions/scopes.js';
import type { Tables } from './questions/tables.js';
import type { Types } from './questions/types.js';
import type { Vocabulary } from './questions/vocabulary.js';
import type { Writes } from './questions/writes.js';

/**
 * All that differs between dialects. No key is optional and no dialect borrows another's answers, so a new
 * dialect, or a new question, fails to compile until it is answered.
 */
export interface DialectSpec {
  readonly name: Dialect;
  readonly lexical: Lexical;
  readonly vocabulary: Vocabulary;
  readonly grammar: Grammar;
  readonly names: Names;
  readonly scopes: Scopes;
  readonly columns: Columns;
  readonly comparisons: Comparisons;
  readonly functions: Functions;
  readonly printing: Printing;
  readonly policy: Policy;
  /** Null for a dialect that is only checked, and never run. */
  readonly metrics: Metrics | null;
  /** Null for a dialect that no engine writes in. */
  readonly writes: Writes | null;
}

/** What the parser accepts, which can be more than the engine does: the engine then refuses the rest. */
export interface Grammar {
  readonly expressions: Expressions;
  readonly literals: Literals;
  readonly calls: Calls;
  readonly types: Types;
  readonly queries: Queries;
  readonly tables: Tables;
}
