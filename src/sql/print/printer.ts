import type { DialectSpec } from '../dialects/dialect-spec.js';
import type { Identifier } from '../syntax/tree.js';
import type { Substitutions } from './substitutions.js';

/** What every printing function needs. */
export class Printer {
  readonly tables: Substitutions['tables'];
  readonly expressions: Substitutions['expressions'];
  readonly scans: Substitutions['scans'];
  readonly groupKeys: Substitutions['groupKeys'];

  constructor(
    readonly spec: DialectSpec,
    { tables, scans, expressions, groupKeys }: Substitutions,
  ) {
    this.tables = tables;
    this.expressions = expressions?.size ? expressions : undefined;
    this.scans = scans;
    this.groupKeys = groupKeys;
  }

  name(identifier: Identifier): string {
    // Quoted, Snowflake's `$1` would be a name and no longer a position.
    if (this.spec.lexical.hasDollarPositions && !identifier.quote && /^\$\d+$/.test(identifier.name))
      return identifier.name;
    return this.spec.printing.quoteName(identifier.name);
  }

  names(identifiers: readonly Identifier[]): string {
    return this.list(identifiers, nameOf);
  }

  /** To BigQuery `` `a.b` `` is a table, where `` `a`.`b` `` can be a column of the alias `a`. */
  path(parts: readonly Identifier[]): string {
    if (!this.spec.names.quotesHoldPaths) return this.list(parts, nameOf, '.');
    const groups: string[] = [];
    for (const [index, { name, quote, start }] of parts.entries())
      groups.push(quote && start === parts[index - 1]?.start ? `${groups.pop()}.${name}` : name);
    return groups.map((group) => this.spec.printing.quoteName(group)).join('.');
  }

  list<Item>(
    items: readonly Item[],
    print: (printer: Printer, item: Item) => string,
    separator = ', ',
  ): string {
    let sql = '';
    let before = '';
    for (const item of items) {
      sql += before + print(this, item);
      before = separator;
    }
    return sql;
  }

  /** `prefix` and the list, or nothing if the list is empty. */
  clause<Item>(
    prefix: string,
    items: readonly Item[],
    print: (printer: Printer, item: Item) => string,
  ): string {
    return items.length === 0 ? '' : prefix + this.list(items, print);
  }

  /** ` (a, b)`, or nothing. */
  columnList(identifiers: readonly Identifier[]): string {
    return identifiers.length === 0 ? '' : ` (${this.names(identifiers)})`;
  }
}

const nameOf = (printer: Printer, identifier: Identifier): string => printer.name(identifier);
