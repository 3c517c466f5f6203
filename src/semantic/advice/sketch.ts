import { unique } from '../collections.js';
import { asTerm } from '../sql/fragment.js';
import { ModelError } from '../typed/model-error.js';

// Definitions that refer to one another can double in size at each step.
const MAX_SQL_LENGTH = 20_000;

export const MARKED = 'The marked term is taken';

/** What is learnt about one metric while it is written out as a single expression. */
export class Sketch {
  /** The first is the metric's own. */
  readonly tables = new Set<string>();
  /** Each is a way in which the expression is wrong, or incomplete, as it stands. */
  readonly gaps = new Set<string>();

  /** `qualified` asks for each column to carry its table's name. */
  constructor(readonly qualified: boolean) {}

  checked(sql: string): string {
    if (sql.length > MAX_SQL_LENGTH)
      throw new ModelError(`its SQL is over ${MAX_SQL_LENGTH} characters long`);
    return sql;
  }

  /** Marks the part of the SQL that is right only under a condition which no expression can state. */
  mark(sql: string, condition: string): string {
    this.gaps.add(`${MARKED} ${condition}.`);
    return `${asTerm(sql)} /* ${condition.replaceAll('*/', '* /')} */`;
  }

  get notes(): string[] {
    const several = 'It reads several tables, and a join that repeats rows would inflate it.';
    return unique([...this.gaps, ...(this.tables.size > 1 ? [several] : [])]);
  }
}
