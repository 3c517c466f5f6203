import type { Dialect } from '../dialect.js';
import { dialectSpec } from '../dialects/index.js';
import type { Expr, Query } from '../syntax/tree.js';
import { expression } from './print-expression.js';
import { query } from './print-query.js';
import { Printer } from './printer.js';
import type { Substitutions } from './substitutions.js';

/** SQL that means to the engine what the tree means: no comments, names quoted, operands in parentheses. */
export const print = (node: Query, dialect: Dialect, substitutions: Substitutions = {}): string =>
  query(new Printer(dialectSpec(dialect), substitutions), node);

export const printExpression = (node: Expr, dialect: Dialect, substitutions: Substitutions = {}): string =>
  expression(new Printer(dialectSpec(dialect), substitutions), node);
