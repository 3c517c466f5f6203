import type { Json } from '../common/json.js';
import type { CatalogColumn, TableName } from '../sql/catalog.js';

export interface RoutineParameter extends CatalogColumn {
  readonly isInput: boolean;
  readonly isOutput: boolean;
}

/** A procedure or a function. */
export interface Routine extends TableName {
  readonly kind: 'PROCEDURE' | 'FUNCTION';
  /** Those that a call must place, in their order. One with no name is `arg1`, `arg2`… */
  readonly parameters: readonly RoutineParameter[];
}

/** Finds the routines of this name, in any letter case. */
export type ReadRoutines = (
  ask: (sql: string) => Promise<readonly (readonly Json[])[]>,
  name: TableName,
) => Promise<Routine[]>;
