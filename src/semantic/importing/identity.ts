import type { Decomposition, Operator } from '../model.js';
import { splitTopLevel, withoutBrackets } from '../sql-text.js';

const SIGNS: readonly (readonly [Operator, RegExp])[] = [
  ['sum', /\+/g],
  ['difference', /-/g],
  ['ratio', /\//g],
  ['product', /\*/g],
];

const REAL = '(?:float\\d*|double(?: precision)?|real|numeric|decimal)';

// Ways to guard a division, none of which changes its value where it has one.
const GUARDS = [
  /^nullif ?\((.+), ?0(?:\.0)?\)$/i,
  /^case when [^ ]+ ?= ?0 then null else (.+) end$/i,
  /^case when [^ ]+ ?(?:!=|<>) ?0 then (.+?)(?: else null)? end$/i,
  new RegExp(`^cast ?\\((.+) as ${REAL}\\)$`, 'i'),
  new RegExp(`^([^ /*+-]+) ?:: ?${REAL}$`, 'i'),
  /^1(?:\.0*)? ?\* ?([^+-]+)$/,
  /^([^+-]+?) ?\* ?1(?:\.0*)?$/,
];
const LONGEST = 2000;

function unguarded(sql: string): string {
  const bare = withoutBrackets(sql);
  const inner = GUARDS.map((guard) => guard.exec(bare)?.[1]).find(Boolean);
  return inner ? unguarded(inner) : bare;
}

/** The identity that `sql` states, if it is one operator over names that `metricOf` knows. */
export function identityIn(
  sql: string,
  metricOf: (name: string) => string | undefined,
): Decomposition | null {
  if (sql.length > LONGEST) return null;
  const whole = unguarded(sql.replace(/\s+/g, ' '));
  for (const [operator, sign] of SIGNS) {
    const terms = splitTopLevel(whole, sign);
    if (terms.length < 2) continue;
    const operands = terms.flatMap((term) => metricOf(unguarded(term)) ?? []);
    const fits = operator === 'sum' || operator === 'product' || terms.length === 2;
    return fits && operands.length === terms.length
      ? { operator, operands, convention: null, convention_operand: null }
      : null;
  }
  return null;
}
