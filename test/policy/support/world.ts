// One policy, one caller and one set of rows. Poison is everywhere that the caller cannot see, and nowhere else,
// so a trap cannot fail on the twin in whatever order an engine evaluates it.
import { createHash } from 'node:crypto';
import type { EngineName } from '../../guard/support/engines.js';
import { Random } from '../../support/random.js';
import { masked, masksOn, openColumns, visibleRows } from './evaluate.js';
import { type Policy, randomPolicy } from './random-policy.js';
import { isPoison, poisoned, randomRows, SPELLINGS } from './random-rows.js';
import { byTable, COLUMNS, type Layout, READABLE, type Row, type Rows, randomLayout } from './tables.js';

export interface World {
  /** Goes on to make the queries. */
  readonly random: Random;
  readonly layout: Layout;
  readonly policy: Policy;
  readonly stored: Rows;
  /** Only the caller's rows, masked. */
  readonly twin: Rows;
}

/** Keeps joins and correlated subqueries quick, however many rows are hidden. */
const MOST_VISIBLE = 20;

export function randomWorld(dialect: EngineName, name: string, makePolicy = randomPolicy): World {
  const random = new Random(createHash('sha256').update(name).digest().readUInt32BE());
  const spelling = random.pick(['acme', ...SPELLINGS]);
  const made = makePolicy(random, spelling);
  const masks = made.masks.filter(({ mask }) => dialect !== 'trino' || mask.written !== 'hash');
  const policy = { ...made, masks };
  const stored = randomRows(random, spelling);
  const visible = prune(policy, stored, spelling);
  for (const table of READABLE)
    for (const row of stored[table]) {
      const concealed = visible[table].includes(row)
        ? [
            ...masksOn(policy, table).flatMap(({ column, mask }) => (mask.canFail ? [] : column)),
            ...COLUMNS[table].filter((column) => !openColumns(policy, table).includes(column)),
          ]
        : COLUMNS[table];
      for (const column of random.some(concealed, 0.7))
        row[column] = poisoned(random, column, row[column] ?? null);
    }
  const twin = byTable((table) => visible[table].map((row) => masked(policy, table, row)));
  return { random, layout: randomLayout(random, dialect), policy, stored, twin };
}

/**
 * Deletes visible rows that hold a poisoned key, or a second spelling of the tenant: under a loose collation, a
 * group would show either. Hidden rows keep both. Gives the visible rows that are left.
 */
function prune(policy: Policy, stored: Rows, spelling: string): Rows {
  const isUnfit = (row: Row) =>
    Object.values(row).some(isPoison) ||
    (row.tenant !== spelling && SPELLINGS.includes(row.tenant as string));
  for (;;) {
    const visible = visibleRows(policy, stored);
    // Parents go first, since their children are then hidden, and can stay.
    const table = READABLE.find((each) => visible[each].length > MOST_VISIBLE || visible[each].some(isUnfit));
    if (!table) return visible;
    const kept = visible[table].filter((row) => !isUnfit(row)).slice(0, MOST_VISIBLE);
    stored[table] = stored[table].filter((row) => kept.includes(row) || !visible[table].includes(row));
  }
}
