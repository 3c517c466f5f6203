import type { Dialect } from '../dialect.js';
import { dialectSpec } from '../dialects/index.js';

/** Quotes a name that is spelt as the database stores it. */
export const quoteName = (name: string, dialect: Dialect): string =>
  dialectSpec(dialect).printing.quoteName(name);

export const quoteString = (value: string, dialect: Dialect): string =>
  dialectSpec(dialect).printing.quoteString(value);
