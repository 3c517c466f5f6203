// What must hold of the rows around a step's own, when it runs.
import { fullName } from '../../sql/catalog.js';
import type { Reference } from '../declarations/bound-write.js';
import { cascadesOf, covers } from '../side-effects.js';
import { type Reach, reachingHiddenRows } from '../target/cascades.js';
import { nameVisibleRows } from '../target/named-rows.js';
import type { NewRows } from '../target/new-rows.js';
import type { Alike } from '../target/row-change.js';
import type { Target } from '../target/rows.js';
import { failureAt } from './differences.js';
import type { Plan, PlannedStep } from './plan.js';

const KEYS_UNKNOWN =
  'The writing role cannot list the foreign keys that refer to the table. "countersign ledger" prints the grants.';

export async function checkCascades(
  target: Target,
  { catalog, access }: Plan,
  planned: PlannedStep,
  changes: Alike,
  reach: Reach | null,
): Promise<void> {
  const shown = planned.step.declaration.cascade ? planned.filed.cascades : [];
  const found = cascadesOf(reach);
  if (!covers(shown, found)) {
    const why =
      found === 'any'
        ? KEYS_UNKNOWN
        : `They are, or may be, in ${[...new Set(found.map(({ table }) => table))].join(', ')}.`;
    throw failureAt(
      'would-cascade',
      planned,
      [...(reach?.rows ?? [])].sort((left, right) => left - right),
      why,
    );
  }
  const reaching = await reachingHiddenRows(target, catalog, changes, reach, access);
  if (reaching.length > 0)
    throw failureAt(
      'outside-row-rules',
      planned,
      reaching,
      "A foreign key would carry the change to someone else's rows.",
    );
}

/** False if it must wait for a value which the database has yet to choose. */
export async function checkReference(
  target: Target,
  { access }: Plan,
  planned: PlannedStep,
  changes: Alike,
  reference: Reference,
  added: NewRows,
): Promise<boolean> {
  const answers = await nameVisibleRows(target, { access, added, holds: true }, changes, reference);
  const broken = changes.filter((_, index) => answers[index] === false).map(({ number }) => number);
  if (broken.length === 0) return !answers.includes(null);
  const tables = reference.referents.map(({ table }) => fullName(table)).join(' or ');
  throw failureAt(
    'broken-reference',
    planned,
    broken,
    `The proposer sees no row of ${tables} for this ${reference.columns.join(' and ')}.`,
  );
}
