// Every bad row of a proposal is found before any is reported, so that one more call can mend them all.

import { groupsOf } from '../../common/collections.js';
import type { JsonObject } from '../../common/json.js';
import { inStep } from '../../contract/declared-write.js';
import { placeOf } from '../rows/row.js';
import type { Cell } from '../values/column-spec.js';
import { showBriefly } from '../values/show-value.js';
import { WriteRefusal, type WriteRefusalCode } from '../write-refusal.js';

export interface Fault {
  readonly step: string | null;
  /** As the agent counts its rows, from 1. */
  readonly row: number;
  readonly field: string | null;
  readonly code: WriteRefusalCode;
  /** A whole sentence, which shows only what the agent may read. */
  readonly message: string;
  readonly kind?: WriteRefusal['kind'];
  readonly detail?: JsonObject;
}

type QueryKeys = Map<string | null, readonly (readonly Cell[])[]>;

const MOST_OF_ONE_ROW = 20;

const CONFLICTS: readonly WriteRefusalCode[] = [
  'reference-not-found',
  'still-referenced',
  'duplicate-key',
  'check-failed',
];

function ofOneRow(faults: readonly [Fault, ...Fault[]]): WriteRefusal {
  const [{ kind = 'blocked', code, message, detail }] = faults;
  const conflicts = faults.flatMap((fault) => (CONFLICTS.includes(fault.code) ? fault.message : []));
  if (CONFLICTS.includes(code)) return new WriteRefusal(kind, code, conflicts.join('\n'), detail);
  if (code !== 'invalid-value') return new WriteRefusal(kind, code, message, detail);
  const shown = faults
    .flatMap((fault) => (fault.code === code ? fault.message : []))
    .slice(0, MOST_OF_ONE_ROW);
  return new WriteRefusal(kind, code, shown.join('\n'), { faults: shown });
}

/** Rows that share a cause share a line, so that thousands can be told of in a short reply. */
function ofSet(faults: readonly [Fault, ...Fault[]], badRows: number, keys: QueryKeys): WriteRefusal {
  const causes = groupsOf(
    faults.toSorted((left, right) => left.row - right.row),
    ({ step, code, message }) => JSON.stringify([step, code, message]),
  ).map((group) => {
    const { step, field, code, message } = group[0] as Fault;
    return { step, rows: [...new Set(group.map(({ row }) => row))], field, code, cause: message };
  });
  const lines = causes.map(({ step, rows, cause }) => {
    const key = keys.get(step)?.[(rows[0] ?? 0) - 1] ?? [];
    const named = key.map(({ column, value }) => `${column.name} ${showBriefly(value)}`).join(' and ');
    const which = named && ` ${rows.length > 1 ? 'The first has' : 'It has'} ${named}.`;
    return `${placeOf(step, rows)}: ${cause}${which}`;
  });
  const heading = `Nothing was filed, because of ${badRows === 1 ? 'one row' : `${badRows} rows`}.`;
  const [{ kind = 'blocked', code }] = faults;
  return new WriteRefusal(kind, code, [heading, ...lines].join('\n'), { badRows: causes });
}

export class Faults {
  readonly #all: Fault[] = [];
  readonly #badRows = new Set<string>();
  readonly #keys: QueryKeys = new Map();

  /** A write of one row is refused in the words of its first fault alone. */
  constructor(private readonly isSet: boolean) {}

  get isEmpty(): boolean {
    return this.#all.length === 0;
  }

  hasStep(step: string | null): boolean {
    return this.#all.some((fault) => fault.step === step);
  }

  /** The agent has not seen its query's rows, so their numbers alone would tell it little. */
  nameByKeys(step: string | null, keys: readonly (readonly Cell[])[]): void {
    this.#keys.set(step, keys);
  }

  add(fault: Fault): void {
    this.#all.push(fault);
    this.#badRows.add(inStep(fault.step, String(fault.row)));
  }

  /** Takes a refusal of one row as a fault, and throws anything else. */
  take(step: string | null, row: number, error: unknown, about: string | null = null): undefined {
    if (!(error instanceof WriteRefusal) || error.code === 'budget-exceeded') throw error;
    const { kind, code, message, detail } = error;
    this.add({
      step,
      row,
      field: typeof detail.field === 'string' ? detail.field : about,
      kind,
      code,
      message,
      detail,
    });
  }

  /** Those with no fault so far. */
  sound<Row extends { readonly number: number }>(step: string | null, rows: readonly Row[]): Row[] {
    if (this.isEmpty) return [...rows];
    return rows.filter(({ number }) => !this.#badRows.has(inStep(step, String(number))));
  }

  throwIfAny(): void {
    const [first, ...others] = this.#all;
    if (first)
      throw this.isSet
        ? ofSet([first, ...others], this.#badRows.size, this.#keys)
        : ofOneRow([first, ...others]);
  }
}
