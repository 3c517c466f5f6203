// The step that takes an executed one back.
import { UnfitValue } from '../../codecs/codec.js';
import type { DocketEntry } from '../../protocol/entry.js';
import type { TagClaim } from '../../protocol/provenance.js';
import { type FieldRule, type FiledStep, ruleOf, type WriteAttachment } from '../attachment.js';
import { reversed, uncorrected } from '../labels/named-row.js';
import type { Outcome } from '../outcome.js';
import { opposite, resultOf } from '../values/amounts.js';
import { type Cell, cellStoredIn, cellsFrom } from '../values/column-spec.js';
import { withoutCurrency } from '../values/money.js';
import { acceptedCells } from './accepted.js';
import { cellsLeft, factsIn } from './results.js';
import { NONE, type Row, type RowCell, type Step } from './row.js';
import { oldCells } from './summary.js';

/** A time that was set beside a relative field has likely been set again since, which must not stop the undo. */
function rulesOfInverse({ rules }: FiledStep): FiledStep['rules'] {
  const hasRelative = Object.values(rules).some(({ relative }) => relative);
  const inverse = ({ bounds, relative, now, yields }: FieldRule): FieldRule => ({
    ...(bounds && { bounds }),
    ...(relative && { relative }),
    ...(((now && hasRelative) || yields) && { yields: true }),
  });
  return Object.fromEntries(Object.entries(rules).map(([name, rule]) => [name, inverse(rule)]));
}

/** Without its rows. */
export function inverseOf(entry: DocketEntry, done: FiledStep, { undoes }: WriteAttachment): FiledStep {
  const namingHiddenRows = undoes === null ? done.namingHiddenRows : [];
  const set = done.many ? done.fields : acceptedCells(entry, done).map(({ column }) => column);
  const whole = [...done.keyColumns, ...done.rowColumns].filter(({ computed }) => !computed);
  const fields = done.operation === 'update' ? set : done.operation === 'delete' ? whole : [];
  const turned: Partial<FiledStep> =
    done.operation === 'update'
      ? { rules: rulesOfInverse(done) }
      : done.operation === 'delete'
        ? { operation: 'create', cascade: false, cascades: [] }
        : { operation: 'delete', cascades: done.cascade ? 'any' : [] };
  return {
    ...done,
    rules: {},
    ...turned,
    onlyIf: null,
    fields,
    required: fields.filter(({ nullable }) => !nullable).map(({ name }) => name),
    fixed: fields
      .filter(
        ({ type, stored }) => (type.family === 'other' && !type.element) || namingHiddenRows.includes(stored),
      )
      .map(({ name }) => name),
    mayBeHidden: { before: done.mayBeHidden.after, after: done.mayBeHidden.before },
    namingHiddenRows,
    citations: [],
    alerts: [],
    sources: [],
  };
}

export function inverseRows({ filed, rows }: Step, outcome: Outcome | null, claim: TagClaim): Row[] {
  const factsOf = factsIn(outcome);
  const restored = ({ column, value }: Cell, previous: RowCell['previous']): RowCell => ({
    column,
    value,
    previous,
    grade: 'restored',
    claim,
  });
  // A row may refer to one that was made before it, or deleted after it.
  return (filed.operation === 'update' ? rows : rows.toReversed()).map((row): Row => {
    const { number, key } = row;
    const notes = row.notes && reversed(uncorrected(row.notes, row.cells));
    const facts = factsOf(filed.name, number);
    const left = cellsLeft({ filed }, row, outcome, facts);
    const bare = { number, key: NONE, cells: NONE, held: NONE, sources: NONE, notes };
    if (filed.operation === 'delete')
      return { ...bare, cells: oldCells(filed, row).map((cell) => restored(cell, null)) };
    if (filed.operation === 'create') {
      const held = filed.rowColumns.map((column) => {
        const given = cellStoredIn(left, column.stored);
        const isRecorded = !given || Object.hasOwn(facts?.row ?? {}, column.name);
        return {
          column,
          value: isRecorded
            ? (facts?.row?.[column.name] ?? null)
            : withoutCurrency(given.value, given.column),
        };
      });
      return { ...bare, key: cellsFrom(filed.keyColumns, facts?.key), held };
    }
    const cells = row.cells.map(({ column, value, previous }, index) => {
      if (!ruleOf(filed, column.name).relative)
        return restored({ column, value: previous }, left[index]?.value ?? null);
      const result = resultOf(previous, value, column);
      return restored(
        { column, value: opposite(value, column) },
        result instanceof UnfitValue ? null : result,
      );
    });
    return { ...bare, key, cells };
  });
}
