// The procedures and functions that writes call.
import type { DeclaredWrite } from '../../contract/contract.js';
import { stepsOf } from '../../contract/declared-write.js';
import type { WriteEngine } from '../../engines/engine.js';
import { readRoutines as readMysql } from '../../engines/mysql/routines.js';
import { readRoutines as readPostgres } from '../../engines/postgres/routines.js';
import type { ReadRoutines, Routine } from '../../engines/routine.js';
import type { Dialect } from '../../sql/dialect.js';
import { quoteName } from '../../sql/print/quote.js';
import { type Cell, cellStoredIn } from '../values/column-spec.js';
import { Builder, parameterOf, quoteTable, type Statement } from './given.js';
import { inTarget } from './rows.js';
import type { Ask } from './schema/schema-queries.js';

/** By the name that the contract gives them. */
export type Routines = ReadonlyMap<string, readonly Routine[]>;

interface Calling {
  readonly read: ReadRoutines;
  /** A procedure can end the transaction that it is called in. */
  readonly canCommit: boolean;
  statements(routine: Routine, cells: readonly Cell[]): Statement[];
  /** How a GRANT names it. */
  signature(routine: Routine): string;
}

const invocation = (routine: Routine, dialect: Dialect, list: readonly string[]): string =>
  `${routine.kind === 'PROCEDURE' ? 'CALL' : 'SELECT'} ${quoteTable(routine, dialect)}(${list.join(', ')})`;

const CALLING: Readonly<Record<Dialect, Calling | null>> = {
  postgres: {
    read: readPostgres,
    canCommit: false,
    statements(routine, cells) {
      const sql = new Builder('postgres', { rows: [], first: 0 });
      let hasSkipped = false;
      const list = routine.parameters.flatMap(({ name, type, hasDefault }) => {
        const cell = cellStoredIn(cells, name);
        hasSkipped ||= !cell && hasDefault;
        if (!cell && hasDefault) return [];
        const value = `CAST(${sql.place(cell ? parameterOf(cell) : null)} AS ${type.name})`;
        return hasSkipped ? `${quoteName(name, 'postgres')} => ${value}` : value;
      });
      return [[invocation(routine, 'postgres', list), sql.parameters]];
    },
    signature: (routine) =>
      `${quoteTable(routine, 'postgres')}(${routine.parameters.flatMap(({ isInput, type }) => (isInput ? type.name : [])).join(', ')})`,
  },
  mysql: {
    read: readMysql,
    canCommit: true,
    statements(routine, cells) {
      const values = routine.parameters.map(({ name }) => {
        const cell = cellStoredIn(cells, name);
        return cell ? parameterOf(cell) : null;
      });
      // What a procedure gives back needs a variable to go to.
      const list = routine.parameters.map(({ isOutput }, index) =>
        isOutput ? `@countersign_out_${index}` : '?',
      );
      return [
        ...list.flatMap((place, index): Statement[] =>
          place === '?' ? [] : [[`SET ${place} = ?`, [values[index] ?? null]]],
        ),
        [invocation(routine, 'mysql', list), values.filter((_, index) => list[index] === '?')],
      ];
    },
    signature: (routine) => quoteTable(routine, 'mysql'),
  },
  sqlite: null,
  duckdb: null,
  trino: null,
  bigquery: null,
  snowflake: null,
};

export const hasRoutines = (dialect: Dialect): boolean => CALLING[dialect] !== null;

export const routinesCanCommit = (dialect: Dialect): boolean => CALLING[dialect]?.canCommit === true;

export const callOf = (dialect: Dialect, routine: Routine, cells: readonly Cell[]): Statement[] =>
  CALLING[dialect]?.statements(routine, cells) ?? [];

export const grantedAs = (dialect: Dialect, routine: Routine): string =>
  `${routine.kind} ${CALLING[dialect]?.signature(routine)}`;

const calledBy = (writes: readonly DeclaredWrite[]): string[] =>
  writes.flatMap(stepsOf).flatMap(({ operation, table }) => (operation === 'call' ? table : []));

export async function askRoutines(
  ask: Ask,
  dialect: Dialect,
  writes: readonly DeclaredWrite[],
): Promise<Routines> {
  const routines = new Map<string, readonly Routine[]>();
  for (const written of new Set(calledBy(writes))) {
    const dot = written.indexOf('.');
    const name = { schema: written.slice(0, dot), name: written.slice(dot + 1) };
    routines.set(written, (await CALLING[dialect]?.read(ask, name)) ?? []);
  }
  return routines;
}

/** As the writing role sees them now. Undefined if the writes call none. */
export async function readRoutines(
  writer: WriteEngine,
  writes: readonly DeclaredWrite[],
): Promise<Routines | undefined> {
  if (calledBy(writes).length === 0) return undefined;
  return inTarget(writer, (target) =>
    askRoutines(async (sql) => (await target.execute(sql)).rows, writer.dialect, writes),
  );
}
