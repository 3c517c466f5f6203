import type { Decomposition, Operator } from '../model.js';
import { splitTopLevel, withoutBrackets } from '../sql-text.js';

const SIGNS: readonly (readonly [Operator, RegExp])[] = [
  ['sum', /\+/g],
  ['difference', /-/g],
  ['ratio', /\//g],
  ['product', /\*/g],
];

const REAL = '(?:float\\d*|double(?: precision)?|real|numeric|decimal|number)(?: ?\\(\\d+, ?[1-9]\\d*\\))?';

// Ways to guard a division, none of which changes its value where it has one.
const GUARDS = [
  /^nullif ?\((.+), ?0(?:\.0)?\)$/i,
  /^case when [^ ]+ ?= ?0 then (?:null|0(?:\.0)?) else (.+) end$/i,
  /^case when [^ ]+ ?(?:!=|<>|>) ?0 then (.+?)(?: else (?:null|0(?:\.0)?))? end$/i,
  /^(?:coalesce|ifnull|nvl) ?\((.+), ?0(?:\.0)?\)$/i,
  new RegExp(`^cast ?\\((.+) as ${REAL}\\)$`, 'i'),
  new RegExp(`^([^ /*+-]+) ?:: ?${REAL}$`, 'i'),
  /^1(?:\.0*)? ?\* ?([^+-]+)$/,
  /^([^+-]+?) ?\* ?1(?:\.0*)?$/,
];
const SAFE_DIVISION = /^(?:safe_divide|try_divide|div0|div0null) ?(\(.+\))$/i;
const LONGEST = 2000;

function unguarded(sql: string): string {
  const bare = withoutBrackets(sql);
  const inner = GUARDS.map((guard) => guard.exec(bare)?.[1]).find((term) => term && isBalanced(term));
  return inner ? unguarded(inner) : bare;
}

/** `NULLIF(a, 0) / NULLIF(b, 0)` starts and ends like one call, but what stands between is no term. */
function isBalanced(sql: string): boolean {
  let depth = 0;
  for (const character of sql) {
    if (character === '(') depth++;
    if (character === ')' && --depth < 0) return false;
  }
  return depth === 0;
}

function asDivision(sql: string): string {
  const terms = splitTopLevel(withoutBrackets(SAFE_DIVISION.exec(sql)?.[1] ?? ''), /,/g);
  return terms.length === 2 ? terms.map((term) => `(${term})`).join(' / ') : sql;
}

/** The identity that `sql` states, if it is one operator over names that `metricOf` knows. */
export function identityIn(
  sql: string,
  metricOf: (name: string) => string | undefined,
): Decomposition | null {
  if (sql.length > LONGEST) return null;
  const whole = asDivision(unguarded(sql.replace(/\s+/g, ' ')));
  for (const [operator, sign] of SIGNS) {
    const terms = splitTopLevel(whole, sign);
    if (terms.length < 2) continue;
    const operands = terms.flatMap((term) => metricOf(unguarded(term)) ?? []);
    const fits = operator === 'sum' || operator === 'product' || terms.length === 2;
    // Reconciliation and attribution take each operand's value by its name, so none may repeat.
    return fits && new Set(operands).size === terms.length
      ? { operator, operands, convention: null, convention_operand: null }
      : null;
  }
  return null;
}
