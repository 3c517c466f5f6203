import { deriveId } from '../protocol/canonical.js';
import type { WriteAttachment } from './attachment.js';
import { type Cell, cellNamed } from './values/column-spec.js';
import { withoutCurrency } from './values/money.js';

export interface OrderScope {
  readonly queue: string | null;
  readonly toolName: string;
}

/** It names neither the order nor its version, so that changing those frees nothing. */
export function onceKey(
  { queue, toolName }: OrderScope,
  oncePer: readonly string[],
  { key, sources }: WriteAttachment,
  values: readonly Cell[],
): string {
  // What the database holds comes before what the agent typed, which a collation may have matched loosely.
  const cells = [...key, ...sources.flatMap(({ match }) => match), ...values];
  const held = oncePer.map((name) => {
    const cell = cellNamed(cells, name);
    const value = cell ? withoutCurrency(cell.value, cell.column) : null;
    return [name.toLowerCase(), typeof value === 'object' ? value : String(value)];
  });
  return deriveId({ queue, toolName, once: Object.fromEntries(held) });
}

/** What the entry holds for good once anyone approves it. */
export function onceKeys(scope: OrderScope, attachment: WriteAttachment, values: readonly Cell[]): string[] {
  return [...new Set(attachment.oncePer.map((oncePer) => onceKey(scope, oncePer, attachment, values)))];
}
