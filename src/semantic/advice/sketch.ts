import { unique } from '../../common/collections.js';
import type { Metric, SemanticModel } from '../model.js';
import { asTerm } from '../sql/fragment.js';
import { ModelError } from '../typed/model-error.js';

// Definitions that refer to one another can double in size at each step.
const MAX_SQL_LENGTH = 20_000;

const MARKED = 'The marked term is taken';

/**
 * Why a metric's `sql_expression` is wrong as it stands; empty if it is not. An importer's notes always say that.
 * So does the mark in a model that an earlier release froze.
 */
export function faultsOfExpression({ notes }: Metric, { definitions }: SemanticModel): string[] {
  const isWrong = definitions !== null || notes.some((note) => note.startsWith(MARKED));
  return isWrong ? notes.map((note) => note.replace(MARKED, 'It, or a part of it, is taken')) : [];
}

/** What is learnt about one metric while it is written out as a single expression. */
export class Sketch {
  /** The first is the metric's own. */
  readonly tables = new Set<string>();
  readonly datasets = new Set<string>();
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
    return unique([...this.gaps, ...(this.tables.size > 1 || this.datasets.size > 1 ? [several] : [])]);
  }
}
