// What goes at the top of a card. The agent is told none of it.

import { groupsOf } from '../../common/collections.js';
import { fullName } from '../../sql/catalog.js';
import type { Alert } from '../attachment.js';
import type { Conflict } from '../foresee/foresee.js';
import { describeRow } from '../labels/named-row.js';
import { placeOf } from '../rows/row.js';
import { valuesOf } from '../values/column-spec.js';
import type { GatheredStep } from './draft.js';

const MOST_OF_A_KIND = 5;
const MOST_ROWS_LISTED = 20;

/** Rows are numbered as on the card, which has none of those that a query would not change. */
function placesIn({ filed, rows, origin }: GatheredStep): (given: readonly number[]) => string {
  const numbers = new Map(rows.map(({ number }, index) => [number, index + 1]));
  return (given) => {
    if (!origin) return filed.name === null ? '' : `${placeOf(filed.name, [])}: `;
    const all = [...new Set(given)].map((number) => numbers.get(number) ?? number);
    const more = all.length > MOST_ROWS_LISTED ? ` and ${all.length - MOST_ROWS_LISTED} more` : '';
    return `${placeOf(filed.name, all.slice(0, MOST_ROWS_LISTED))}${more}: `;
  };
}

const listOf = (words: readonly string[]): string => [...new Set(words)].join(' and ');

export function strayAlerts(step: GatheredStep): Alert[] {
  const place = placesIn(step);
  const table = fullName(step.filed.table);
  const groups = groupsOf(step.strays, ({ row, cited }) => JSON.stringify([row, cited]));
  const alerts = groups.slice(0, MOST_OF_A_KIND).flatMap((group): Alert[] => {
    const [first] = group;
    const row = step.rows.find(({ number }) => number === first?.row);
    if (!first || !row) return [];
    const { cited } = first;
    const fields = [...new Set(group.map(({ field }) => field))];
    const target = describeRow({ table, key: valuesOf(row.key), label: row.notes?.label ?? null });
    const whose =
      cited.table === table
        ? `, and not from ${target}`
        : cited.owners.length > 0
          ? `, which belongs to ${listOf(cited.owners.map(describeRow))}, and not to ${target}`
          : ` that does not belong to ${target}`;
    const text = `${place([row.number])}${listOf(fields)} ${fields.length > 1 ? 'come' : 'comes'} from ${describeRow(cited)}${whose}. Nothing vouches for ${fields.length > 1 ? 'them' : 'it'}.`;
    return [{ kind: 'evidence', fields, text }];
  });
  const others = groups.slice(MOST_OF_A_KIND).flatMap(([first]) => first?.row ?? []);
  const text = `${place(others)}more values come from rows that belong to others.`;
  return others.length > 0 ? [...alerts, { kind: 'evidence', fields: [], text }] : alerts;
}

export function conflictAlerts(step: GatheredStep, conflicts: readonly Conflict[]): Alert[] {
  const place = placesIn(step);
  // The rows that a duplicate names are counted as the agent counts them.
  const causeOf = ({ message }: Conflict): string => message.replace(/^Row \d+ also/, 'Another row also');
  return groupsOf(conflicts, (each) => `${each.isInDoubt} ${causeOf(each)}`).map((group): Alert => {
    const first = group[0] as Conflict;
    const verdict = first.isInDoubt
      ? 'The database may refuse this, unless a trigger or another step puts it right.'
      : 'The database will refuse this.';
    return {
      kind: 'conflict',
      fields: first.fields,
      text: `${place(group.map(({ row }) => row))}${verdict} ${causeOf(first)}`,
    };
  });
}
