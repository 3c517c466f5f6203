import { fullName } from '../../sql/catalog.js';
import { ruleOf } from '../attachment.js';
import { placeOf, type Row, type Step } from '../rows/row.js';
import { sealed } from '../rows/seal.js';
import { NewRows } from '../target/new-rows.js';
import { WriteRefusal } from '../write-refusal.js';
import { type GivenStep, ofStep } from './arguments.js';
import { type GatheredStep, type Gathering, refuserFor } from './draft.js';
import { gatherStep } from './gather-step.js';
import { lookAhead } from './look-ahead.js';

/** A proposal that has passed every check, with all that was found out about it. */
export interface Gathered {
  readonly steps: readonly [Step, ...Step[]];
  /** For the agent and the reviewer. */
  readonly warnings: readonly string[];
}

/** A card shows each value beside what the row holds now, which would be false of one that an earlier step has set. */
function checkOverlaps(gathering: Gathering, steps: readonly GatheredStep[]): void {
  const changed = new Map<string, { readonly step: GatheredStep; readonly row: Row }[]>();
  for (const step of steps.length > 1 ? steps : [])
    for (const row of step.step.key.length > 0 ? step.rows : []) {
      const key = row.key.map(({ column, value }) => [column.stored, value]).sort();
      const identity = JSON.stringify([fullName(step.filed.table), key]);
      const earlier = changed.get(identity) ?? [];
      const clash = earlier.find(
        (other) =>
          [step, other.step].some(({ filed }) => filed.operation === 'delete') ||
          row.cells.some(({ column }) => {
            const theirs = other.row.cells.find((cell) => cell.column.stored === column.stored)?.column;
            const rules = theirs && [ruleOf(step.filed, column.name), ruleOf(other.step.filed, theirs.name)];
            return rules && !rules.every(({ relative }) => relative) && !rules.every(({ now }) => now);
          }),
      );
      if (clash) {
        const place = placeOf(clash.step.filed.name, [clash.row.number]);
        refuserFor(gathering, step.step)(
          row,
          'duplicate-key',
          `${place} changes the same row. Change it once.`,
        );
      }
      changed.set(identity, [...earlier, { step, row }]);
    }
}

function nothingToChange({ step, origin }: GatheredStep): WriteRefusal {
  const { query = null, unchanged = 0 } = origin ?? {};
  const found =
    unchanged > 0
      ? `all ${unchanged} rows of its query are as it would leave them`
      : `${query === null ? 'it has' : 'its query finds'} no row to change`;
  return new WriteRefusal('blocked', 'nothing-to-change', `${ofStep(step)} was not filed: ${found}.`, {
    unchanged,
  });
}

export async function gather(gathering: Gathering, given: readonly GivenStep[]): Promise<Gathered> {
  const surroundings = { added: new NewRows(), tables: given.map(({ step }) => step.table) };
  const all: GatheredStep[] = [];
  for (const each of given) {
    const step = await gatherStep(gathering, each, { ...surroundings, earlier: all }).catch(
      (error: unknown) => {
        // A bad value is told of before what is wrong with its whole step.
        if (error instanceof WriteRefusal) gathering.faults.throwIfAny();
        throw error;
      },
    );
    all.push(step);
  }
  checkOverlaps(gathering, all);
  const foreseen = await lookAhead(gathering, all);
  gathering.faults.throwIfAny();

  const [first, ...others] = foreseen
    .filter(({ rows }) => rows.length > 0)
    .map((step) => sealed(step, step.origin));
  const empty = all.find(({ rows, step }) => rows.length === 0 && !(first && step.declaration.optional));
  if (empty || !first) throw nothingToChange(empty as GatheredStep);
  return { steps: [first, ...others], warnings: all.flatMap(({ warnings }) => warnings) };
}
