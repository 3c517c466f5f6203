// The names that a select list can lend to the other clauses of its SELECT.
import type { DialectSpec } from '../dialects/dialect-spec.js';
import { outputName } from '../syntax/names.js';
import type { Select, SelectItem } from '../syntax/tree.js';
import { holdsColumns } from './spreads.js';

export interface ItemNames {
  /** Engines let some clauses see these before the binder has them. */
  readonly aliases: Set<string>;
  /** Those that a star's edits give, or that the engine takes from an item's text. */
  readonly implied: Set<string>;
  /** An item has a name that only the engine knows. */
  open: boolean;
}

const known = new WeakMap<Select, ItemNames>();

export function itemNames(select: Select, spec: DialectSpec): ItemNames {
  let names = known.get(select);
  if (!names) {
    names = { aliases: new Set(), implied: new Set(), open: false };
    for (const item of select.items) addNames(names, item, spec);
    known.set(select, names);
  }
  return names;
}

function addNames(names: ItemNames, item: SelectItem, spec: DialectSpec): void {
  const { expr, alias } = item;
  // It means whatever its name would mean without it.
  if (expr.kind === 'column' && expr.parts.length === 1 && (!alias || alias.key === expr.parts[0]?.key))
    return;
  if (alias) names.aliases.add(alias.key);
  if (expr.kind === 'star' && !alias) {
    for (const { to } of expr.rename) names.implied.add(to.key);
    for (const { column } of expr.replace) names.implied.add(column.key);
  } else if (spec.columns.expressionsCanSpread) names.open ||= holdsColumns(expr);
  else if (!alias && (spec.scopes.seesUnaliasedItems || item.textName !== null)) {
    const name = outputName(item, spec.name);
    if (name === null) names.open = true;
    else names.implied.add(spec.names.key(name));
  }
}
