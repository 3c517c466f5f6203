import { unique } from '../collections.js';
import { asTerm, qualifierOf } from '../sql-text.js';
import { ModelError } from '../typed/model-error.js';

// Definitions that refer to one another can double in size at each step.
const MAX_SQL_LENGTH = 20_000;
const MAX_NESTING = 50;

/** A definition cannot be written as SQL. The message completes "…was left out: ". */
export { ModelError as Untranslatable };

/** What is learnt about one metric while its SQL is written. */
export class Formula {
  /** The first is the metric's own. */
  readonly tables = new Set<string>();
  /** What the definition demands and the SQL does not do. */
  readonly gaps = new Set<string>();
  /** What else a reader must know to use the SQL. */
  readonly hints = new Set<string>();
  #open: string[] = [];

  /** `qualified` asks for each column to carry its table's name. */
  constructor(readonly qualified = false) {}

  /** Writes the definition of `name`, unless it is circular or too large. */
  expand(name: string, write: () => string): string {
    if (this.#open.includes(name)) throw new ModelError(`"${name}" is defined by itself`);
    if (this.#open.push(name) > MAX_NESTING)
      throw new ModelError(`its definitions nest over ${MAX_NESTING} deep`);
    const sql = write();
    this.#open.pop();
    if (sql.length > MAX_SQL_LENGTH)
      throw new ModelError(`its SQL is over ${MAX_SQL_LENGTH} characters long`);
    return sql;
  }

  /** For a subquery, whose tables are its own until they are absorbed. */
  nested(qualified = false): Formula {
    const inner = new Formula(qualified);
    inner.#open = this.#open;
    return inner;
  }

  absorb(inner: Formula): void {
    for (const key of ['tables', 'gaps', 'hints'] as const)
      for (const each of inner[key]) this[key].add(each);
  }

  /** Among several tables, an aggregate such as `COUNT(*)` must say whose rows it counts. */
  over(sql: string, table: string): string {
    return this.qualified && !sql.includes(`${qualifierOf(table)}.`) ? `${sql} /* over ${table} */` : sql;
  }

  /** Marks the part of the SQL that is right only under a condition which no expression can state. */
  mark(sql: string, condition: string): string {
    this.gaps.add(`The marked term is taken ${condition}.`);
    return `${asTerm(sql)} /* ${condition.replaceAll('*/', '* /')} */`;
  }

  get notes(): string[] {
    const several =
      'It reads several tables. Aggregate each at its own grain: a join that repeats rows inflates it.';
    return unique([...this.gaps, ...this.hints, ...(this.tables.size > 1 ? [several] : [])]);
  }
}

/** Writes with bare columns, and again with qualified ones if that shows more than one table. */
export function writeFormula(write: (formula: Formula) => string): { sql: string; formula: Formula } {
  const bare = new Formula();
  const sql = write(bare);
  if (bare.tables.size < 2) return { sql, formula: bare };
  const formula = new Formula(true);
  return { sql: write(formula), formula };
}
