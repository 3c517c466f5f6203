import type { Dialect } from '../dialect.js';
import { dialectSpec } from '../dialects/index.js';
import { quoteName } from './quote.js';
import type { Substitutions } from './substitutions.js';

const PLAIN_NAME = /^[A-Za-z_]\w*$/;

const escaped = (text: string): string => text.replace(/[^\w\s]/g, '\\$&');

/**
 * The name that the caller's own text would give a column that the engine has named `name`. DuckDB names a
 * subquery that has no alias after its SQL, in which the printer has qualified each table.
 */
export function restoreColumnName(name: string, dialect: Dialect, tables: Substitutions['tables']): string {
  if (!dialectSpec(dialect).columns.subqueryNamedAfterSql || !name.includes('(SELECT ') || !tables)
    return name;
  let restored = name;
  for (const [table, fullName] of tables) {
    const rendered = fullName
      .map((part) => `(${escaped(quoteName(part, dialect))}|${escaped(part)})`)
      .join('\\.');
    const reference = new RegExp(`(?<=(?:FROM|JOIN|,) \\(*)${rendered}(?![\\w.$"])`, 'g');
    restored = restored.replace(reference, (_match, ...found: string[]) =>
      table.name
        .map(({ name: part }, index) => {
          // Only the engine knows which names are its keywords, so its choice of quotes is kept.
          const wasQuoted = found[fullName.length - table.name.length + index]?.startsWith('"');
          return wasQuoted || !PLAIN_NAME.test(part) ? quoteName(part, dialect) : part;
        })
        .join('.'),
    );
  }
  return restored;
}
