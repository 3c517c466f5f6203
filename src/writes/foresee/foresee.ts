// Finds, by reading alone, what the database would refuse of a change set, so that no one is asked to approve it.
import type { Access } from '../../policy/access.js';
import { type Catalog, fullName, type TableName } from '../../sql/catalog.js';
import { sameTable } from '../declarations/bound-write.js';
import type { Looker } from '../looking/looker.js';
import { judgeCheck } from './checks.js';
import { isInDoubt } from './doubts.js';
import { judgeChildren, judgeParent } from './foreign-keys.js';
import { type ChangedRow, changedRows, hasOneKey, type PlannedStep } from './plan.js';
import { forgetRules, rulesOf } from './rules/index.js';
import { NO_RULES, type TableRules } from './rules/table-rules.js';
import type { Finding, Scene, Verdict } from './scene.js';
import { judgeUnique } from './uniques.js';

export interface Conflict extends Finding {
  /** The step's place in the set. */
  readonly step: number;
  /** Something that cannot be foreseen, such as a trigger, may put it right. */
  readonly isInDoubt: boolean;
}

export interface Outlook {
  readonly looker: Looker;
  readonly catalog: Catalog;
  readonly access: Access;
  readonly now: Date;
}

type RuledStep = PlannedStep & { readonly rules: TableRules };

async function verdictsOn(scene: Scene, steps: readonly RuledStep[]): Promise<Verdict[]> {
  const { table, rules, step } = scene;
  const writes = step.operation !== 'delete';
  const keys = rules.keys.filter(({ child, parent }) => hasOneKey(steps, child) && hasOneKey(steps, parent));
  const verdicts: Verdict[] = [];
  for (const rule of writes ? rules.checks : []) verdicts.push(await judgeCheck(scene, rule));
  for (const rule of writes ? rules.uniques : []) verdicts.push(await judgeUnique(scene, rule));
  for (const key of keys) {
    if (writes && sameTable(key.child, table)) verdicts.push(await judgeParent(scene, key));
    if (sameTable(key.parent, table)) verdicts.push(await judgeChildren(scene, key));
  }
  return verdicts;
}

async function conflictsIn(
  { looker, catalog, access }: Outlook,
  steps: readonly RuledStep[],
): Promise<Conflict[]> {
  const states = new Map<string, Map<string, ChangedRow>>();
  const rowsAfter = (last: number, table: TableName): Map<string, ChangedRow> => {
    const id = `${last} ${fullName(table)}`;
    const rows = states.get(id) ?? changedRows(steps, last, table);
    states.set(id, rows);
    return rows;
  };
  const shapeOf: Scene['shapeOf'] = (name) => {
    const step = steps.find(({ table }) => table && sameTable(table, name));
    return step?.table
      ? { dialect: catalog.dialect, table: step.table, baseTypes: step.rules.baseTypes }
      : null;
  };
  const conflicts = new Map<string, Conflict>();
  for (const [place, step] of steps.entries()) {
    const { table, rules } = step;
    if (!table || !hasOneKey(steps, table)) continue;
    const moments = { before: place - 1, after: place, commit: steps.length - 1 };
    const rowsOf: Scene['rowsOf'] = (name, moment) => rowsAfter(moments[moment], name);
    const scene = { looker, access, step, place, table, rules, shapeOf, rowsOf };
    for (const { findings, grounds } of await verdictsOn(scene, steps)) {
      const isDoubted = findings.length > 0 && grounds !== null && isInDoubt(grounds, place, steps, catalog);
      for (const finding of findings) {
        const conflict = { ...finding, step: place, isInDoubt: isDoubted };
        conflicts.set(JSON.stringify(conflict), conflict);
      }
    }
  }
  return [...conflicts.values()].sort((left, right) => left.step - right.step || left.row - right.row);
}

async function withRules(
  { looker, catalog, now }: Outlook,
  steps: readonly PlannedStep[],
): Promise<RuledStep[]> {
  const ruled: RuledStep[] = [];
  for (const step of steps)
    ruled.push({ ...step, rules: step.table ? await rulesOf(looker, catalog, step.table, now) : NO_RULES });
  return ruled;
}

export async function foresee(outlook: Outlook, steps: readonly PlannedStep[]): Promise<Conflict[]> {
  const ruled = await withRules(outlook, steps);
  const conflicts = await conflictsIn(outlook, ruled);
  if (conflicts.length === 0) return conflicts;
  // Nothing is refused by a rule that has since been dropped.
  for (const { table } of steps) if (table) forgetRules(table);
  const fresh = await withRules(outlook, steps);
  const rulesIn = (each: readonly RuledStep[]): string => JSON.stringify(each.map(({ rules }) => rules));
  return rulesIn(fresh) === rulesIn(ruled) ? conflicts : conflictsIn(outlook, fresh);
}
