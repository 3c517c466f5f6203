// What the checks of one step share, and what they find.
import type { Access } from '../../policy/access.js';
import type { CatalogColumn, CatalogTable, TableName } from '../../sql/catalog.js';
import { mayRead } from '../declarations/bound-write.js';
import type { Looker } from '../looking/looker.js';
import type { Shape } from '../looking/would-be.js';
import type { ChangedRow, PlannedStep } from './plan.js';
import type { TableRules } from './rules/table-rules.js';

export type ConflictCode = 'reference-not-found' | 'still-referenced' | 'duplicate-key' | 'check-failed';

export interface Finding {
  readonly row: number;
  readonly fields: readonly string[];
  readonly code: ConflictCode;
  readonly message: string;
  /** It tells of a row or a value that the proposer may not see. */
  readonly isSecret: boolean;
}

/** What a rule's verdicts rest on. */
export interface Grounds {
  readonly tables: readonly TableName[];
  /** Of the step's own rows. */
  readonly columns: readonly string[];
  readonly atCommit: boolean;
}

export interface Verdict {
  readonly findings: readonly Finding[];
  /** Null where nothing can come between the proposal and the rule. */
  readonly grounds: Grounds | null;
}

export interface Scene {
  readonly looker: Looker;
  readonly access: Access;
  readonly step: PlannedStep;
  readonly place: number;
  readonly table: CatalogTable;
  readonly rules: TableRules;
  /** Null for a table that the set does not write. */
  shapeOf(table: TableName): Shape | null;
  rowsOf(table: TableName, moment: 'before' | 'after' | 'commit'): ReadonlyMap<string, ChangedRow>;
}

export const NOTHING_FOUND: Verdict = { findings: [], grounds: null };

export const setsAny = ({ set }: ChangedRow, columns: readonly CatalogColumn[]): boolean =>
  columns.some(({ name }) => set.has(name));

/** The step's own rows on which a rule over these columns bears: the new ones, and those that change one. */
export function subjects(scene: Scene, columns: readonly CatalogColumn[], atCommit: boolean): ChangedRow[] {
  const isNew = scene.step.operation === 'create';
  return [...scene.rowsOf(scene.table, atCommit ? 'commit' : 'after').values()].filter(
    ({ set, deletedBy }) =>
      !deletedBy &&
      (isNew ? [...set.values()] : columns.map(({ name }) => set.get(name))).some(
        (each) => each?.step === scene.place,
      ),
  );
}

/** The row's number in this step, and those of its fields that are among the columns. */
export function blame(
  { place }: Scene,
  { set, deletedBy }: ChangedRow,
  columns: readonly CatalogColumn[],
): Pick<Finding, 'row' | 'fields'> {
  const own = [...set].filter(([, { step }]) => step === place);
  return {
    row: deletedBy?.row ?? own[0]?.[1].row ?? 0,
    fields: own
      .filter(([name]) => columns.some((column) => column.name === name))
      .map(([, { field }]) => field),
  };
}

/** The proposer gave each of these values, or may read it. */
export const knowsValues = (
  { access, table }: Scene,
  { set }: ChangedRow,
  columns: readonly CatalogColumn[],
): boolean => columns.every(({ name }) => set.get(name)?.isGiven || mayRead(access, table, name));

export const inWords = (names: readonly string[]): string => names.join(' and ');
