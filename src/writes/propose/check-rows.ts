// The checks of a step's rows, in order. Each passes over the rows that an earlier one has faulted.
import { mayRead } from '../declarations/bound-write.js';
import { isFilledLater, knownCells, type Step } from '../rows/row.js';
import { alike, type RowChange } from '../target/row-change.js';
import { actAs, inTarget, type Target } from '../target/rows.js';
import { addendOf, numberIn } from '../values/amounts.js';
import { cellNamed } from '../values/column-spec.js';
import { sameValue } from '../values/normalise.js';
import { checkCondition, checkDistinct, checkHeld, heldIn, readCurrentRows } from './current-row.js';
import { type Draft, type Gathering, type Refuse, refuserFor } from './draft.js';
import { refuseMaskShapes, refuseOwnMasks } from './masked-values.js';
import { checkReach, type SideEffects } from './reach.js';
import { rulesOf, type Scope } from './scope.js';
import { lookUpSources } from './sources.js';
import { checkWouldBeRows, type Surroundings } from './would-be-row.js';

/** `filledLater` excuses the fields that the gateway has yet to look up. */
function checkRequired({ step }: Scope, rows: readonly Draft[], filledLater: boolean, refuse: Refuse): void {
  const { operation } = step.declaration;
  const required = step.fields.filter((field) => field.required && !(field.source && filledLater));
  for (const row of rows) {
    for (const {
      column: { name },
      rule,
    } of required)
      if ((cellNamed(row.values, name)?.value ?? null) === null)
        refuse(
          row,
          'invalid-value',
          rule.from ? `${name} is taken from ${rule.from}, whose step is left out.` : `${name} is required.`,
          name,
        );
    if (!filledLater && row.values.length === 0 && (operation === 'create' || operation === 'update'))
      refuse(row, 'invalid-value', '"values" sets nothing. Give at least one field.');
  }
}

/** Never where that would tell the caller what a hidden value is. A time alone changes nothing, beside other fields. */
function isUnchanged({ step, access }: Scope, row: Draft): boolean {
  const cells = step.fields.flatMap(({ column, rule }) => {
    const cell = !rule.now && cellNamed(row.values, column.name);
    return cell ? [{ ...cell, rule }] : [];
  });
  return (
    cells.length > 0 &&
    cells.every(({ column, value, rule }) =>
      rule.relative
        ? numberIn(addendOf(value), column)?.text === '0'
        : sameValue(value, heldIn(row, column)) && mayRead(access, step.table, column.stored),
    )
  );
}

function changesOf({ step, access }: Scope, rows: readonly Draft[]): RowChange[] {
  const { table, fields, declaration } = step;
  const rules = { rules: rulesOf(step) };
  const unknown = fields.flatMap(({ column, rule }) =>
    isFilledLater(rules, column.name) || (rule.relative && !mayRead(access, table, column.stored))
      ? column.stored
      : [],
  );
  const hasRelative = fields.some(({ rule }) => rule.relative);
  return rows.map((row) => {
    const cells = row.values.map((cell) => {
      const [known] = hasRelative
        ? knownCells(rules, { cells: [{ ...cell, previous: heldIn(row, cell.column), grade: 'agent' }] })
        : [];
      return known ?? cell;
    });
    return {
      number: row.number,
      table,
      key: row.key,
      cells: declaration.operation === 'delete' ? null : cells,
      unknown,
    };
  });
}

export interface Checked extends SideEffects {
  readonly rows: readonly Draft[];
  readonly unchanged: number;
}

export interface Setting extends Surroundings {
  readonly earlier: readonly Step[];
  readonly isFromQuery: boolean;
}

export async function checkRows(
  gathering: Gathering,
  scope: Scope,
  drafts: readonly Draft[],
  setting: Setting,
): Promise<Checked> {
  const { context, access, faults } = gathering;
  const { step, policy } = scope;
  const { name, operation } = step.declaration;
  const refuse = refuserFor(gathering, step);
  const dropped = new Set<Pick<Draft, 'number'>>();
  const sound = (): Draft[] => faults.sound(name, drafts).filter((row) => !dropped.has(row));
  // A set that is filed again goes on without the rows that it can no longer change. Steps belong together, though.
  const mayThin = gathering.carry && drafts.length > 1 && setting.tables.length === 1;
  const onGone: Refuse = mayThin ? (row) => void dropped.add(row) : refuse;
  const inTransaction = <Result>(work: (target: Target) => Promise<Result>): Promise<Result> =>
    inTarget(
      context.writer,
      async (target) => (await Promise.all([actAs(target, access.caller.principal), work(target)]))[1],
    );

  async function readRows(target: Target): Promise<void> {
    if (step.key.length > 0) await readCurrentRows(target, scope, sound(), onGone);
    checkDistinct(scope, sound(), refuse);
    checkHeld(scope, sound(), refuse);
    if (step.key.length > 0) await refuseOwnMasks(target, policy, sound(), refuse);
  }

  async function judgeRows(target: Target): Promise<Checked> {
    checkRequired(scope, sound(), false, refuse);
    const same =
      setting.isFromQuery && operation === 'update' ? sound().filter((row) => isUnchanged(scope, row)) : [];
    for (const row of same) dropped.add(row);
    await checkCondition(target, scope, sound(), onGone);
    const groups = operation === 'call' ? [] : alike(changesOf(scope, sound()));
    const effects = await checkReach(target, scope, groups, setting.earlier, refuse);
    if (operation === 'create')
      for (const changes of groups)
        setting.added.add(
          step.table,
          changes.map(({ cells }) => cells ?? []),
        );
    for (const changes of operation === 'delete' ? [] : groups)
      await checkWouldBeRows(target, scope, changes, setting, refuse);
    return { ...effects, rows: sound(), unchanged: same.length };
  }

  refuseMaskShapes(policy, sound(), refuse);
  checkRequired(scope, sound(), true, refuse);
  if (sound().length === 0)
    return { cascades: [], triggers: [], namingHiddenRows: [], rows: [], unchanged: 0 };
  if (!step.fields.some(({ source }) => source))
    return inTransaction(async (target) => {
      await readRows(target);
      return judgeRows(target);
    });
  // No transaction is held while the reading side works.
  await inTransaction(readRows);
  await lookUpSources(gathering, step, sound());
  return inTransaction(judgeRows);
}
