import type { Json } from '../common/json.js';
import { inStep } from '../contract/declared-write.js';
import { deriveId } from '../protocol/canonical.js';
import type { Row, Step } from './rows/row.js';
import { withoutCurrency } from './values/money.js';

export interface OrderScope {
  readonly queue: string | null;
  readonly toolName: string;
}

/** By the names that a Standing Order gives them. */
function heldBy(step: string | null, { key, sources, cells }: Row): Map<string, Json> {
  // What the database holds wins over what the agent typed, which a collation may have matched loosely.
  const all = [...cells, ...sources.flatMap(({ match }) => match).reverse(), ...key];
  return new Map(all.map(({ column, value }) => [inStep(step, column.name), withoutCurrency(value, column)]));
}

/** The steps of many rows that have a column which `oncePer` names. */
export const stepsCounted = (oncePer: readonly string[], steps: readonly Step[]): Step[] =>
  steps.filter(
    ({ filed: { many, name, keyColumns, fields } }) =>
      many && [...keyColumns, ...fields].some((column) => oncePer.includes(inStep(name, column.name))),
  );

/** One for each row that `oncePer` tells apart. It names neither the order nor its version, so that changing those frees nothing. */
export function keysFor(
  { queue, toolName }: OrderScope,
  oncePer: readonly string[],
  steps: readonly Step[],
): string[] {
  const shared = new Map(
    steps.flatMap(({ filed, rows }) =>
      filed.many ? [] : rows.flatMap((row) => [...heldBy(filed.name, row)]),
    ),
  );
  const own = stepsCounted(oncePer, steps).flatMap(({ filed, rows }) =>
    rows.map((row) => heldBy(filed.name, row)),
  );
  return (own.length > 0 ? own : [shared]).map((values) => {
    const held = oncePer.map((name) => {
      const value = values.get(name) ?? shared.get(name) ?? null;
      return [name.toLowerCase(), typeof value === 'object' ? value : String(value)];
    });
    return deriveId({ queue, toolName, once: Object.fromEntries(held) });
  });
}

/** What the entry holds for good once anyone approves it. */
export function onceKeys(
  scope: OrderScope,
  oncePers: readonly (readonly string[])[],
  steps: readonly Step[],
): string[] {
  return [...new Set(oncePers.flatMap((oncePer) => keysFor(scope, oncePer, steps)))];
}
