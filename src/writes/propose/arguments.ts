import { UnfitValue } from '../../codecs/codec.js';
import { couldHaveLostDigits } from '../../codecs/decimal.js';
import { isPlainObject } from '../../common/json.js';
import { type BoundWrite, findNamed } from '../declarations/bound-write.js';
import { type Cell, type ColumnSpec, cellNamed } from '../values/column-spec.js';
import { givenValue } from '../values/normalise.js';
import { showBriefly } from '../values/show-value.js';
import { WriteRefusal } from '../write-refusal.js';

const MOST_FAULTS_SHOWN = 20;

/** A write tool's arguments. */
export interface WriteRequest {
  readonly key?: unknown;
  readonly values?: unknown;
  readonly evidence?: readonly string[] | undefined;
  readonly reason?: string | undefined;
  readonly requestId?: string | undefined;
  /** The user's own words in this turn, where the host has them. */
  readonly utterance?: string | undefined;
  readonly numbersMayBeRounded?: boolean | undefined;
  readonly signal?: AbortSignal | undefined;
}

export interface GivenCells {
  readonly key: readonly Cell[];
  readonly values: readonly Cell[];
}

function entriesOf(map: unknown, part: string): [string, unknown][] {
  if (map === undefined || map === null) return [];
  if (isPlainObject(map)) return Object.entries(map).filter(([, value]) => value !== undefined);
  throw new WriteRefusal('error', 'invalid-arguments', `"${part}" must be an object, by column name.`);
}

function readCells(
  entries: readonly [string, unknown][],
  columns: readonly ColumnSpec[],
  part: string,
  faults: string[],
  { numbersMayBeRounded }: WriteRequest,
): Cell[] {
  const given = new Map<ColumnSpec, unknown>();
  for (const [name, value] of entries) {
    const column = findNamed(columns, name, (each) => each.name);
    const takes = columns.map((each) => each.name).join(', ') || 'nothing';
    if (!column) faults.push(`${showBriefly(name)} does not belong in "${part}", which takes ${takes}.`);
    else if (given.has(column)) faults.push(`${column.name} is given twice.`);
    else given.set(column, value);
  }
  return columns.flatMap((column) => {
    if (part === 'key' && !given.has(column)) faults.push(`"key" needs ${column.name}.`);
    if (!given.has(column)) return [];
    const sent = given.get(column);
    const value =
      numbersMayBeRounded && couldHaveLostDigits(sent, column)
        ? new UnfitValue('keeps more digits than a JSON number does: send it as a string')
        : givenValue(sent, column);
    if (!(value instanceof UnfitValue)) return [{ column, value }];
    faults.push(`${column.name} ${value.message}.`);
    return [];
  });
}

function refuseFaults(faults: readonly string[]): void {
  const shown = faults.slice(0, MOST_FAULTS_SHOWN);
  if (shown.length > 0)
    throw new WriteRefusal('blocked', 'invalid-value', shown.join('\n'), { faults: shown });
}

/** The key and the values in their normal forms and in declared order. Every fault is reported at once. */
export function readArguments(write: BoundWrite, request: WriteRequest): GivenCells {
  const key = entriesOf(request.key, 'key');
  const values = entriesOf(request.values, 'values');
  const fields = write.fields.map(({ column }) => column);
  const faults: string[] = [];
  const given =
    write.declaration.operation === 'create'
      ? { key: [], values: readCells([...key, ...values], fields, 'values', faults, request) }
      : {
          key: readCells(key, write.key, 'key', faults, request),
          values: readCells(values, fields, 'values', faults, request),
        };
  refuseFaults(faults);
  return given;
}

/** `filledLater` excuses the fields that the gateway has yet to look up. */
export function checkRequired(write: BoundWrite, values: readonly Cell[], filledLater: boolean): void {
  const faults = write.fields
    .filter(({ required, source }) => required && !(source && filledLater))
    .filter(({ column }) => (cellNamed(values, column.name)?.value ?? null) === null)
    .map(({ column }) => `${column.name} is required.`);
  if (!filledLater && values.length === 0 && write.declaration.operation !== 'delete')
    faults.push('"values" sets nothing. Give at least one field.');
  refuseFaults(faults);
}
