// How tightly each engine's operators bind. An operator that is not listed is not understood.
import type { Dialect } from '../../dialect.js';

export interface Precedence {
  readonly infix: ReadonlyMap<string, number>;
  readonly prefix: ReadonlyMap<string, number>;
}

/** Levels are given loosest first. A `:` marks a prefix operator. */
function levels(...lines: string[]): Precedence {
  const infix = new Map<string, number>();
  const prefix = new Map<string, number>();
  lines.forEach((line, index) => {
    for (const operator of line.split(' ')) {
      if (operator.startsWith(':')) prefix.set(operator.slice(1), index + 1);
      else infix.set(operator, index + 1);
    }
  });
  return { infix, prefix };
}

const COMPARISONS = '= <> != < <= > >=';

export const PRECEDENCE: Record<Dialect, Precedence> = {
  duckdb: levels(
    '->',
    'OR',
    'AND',
    ':NOT',
    'IS ISNULL NOTNULL',
    `${COMPARISONS} ==`,
    'BETWEEN IN LIKE ILIKE GLOB SIMILAR ~ ~* !~ !~* ~~ ~~* ~~~ !~~ !~~*',
    '|| ->> @> <@ && ^@ <-> <=> :@',
    '& | << >>',
    ':~',
    '+ -',
    '* / // %',
    '^ **',
    'COLLATE',
    'AT',
    ':- :+',
  ),
  postgres: levels(
    'OR',
    'AND',
    ':NOT',
    'IS ISNULL NOTNULL',
    COMPARISONS,
    'BETWEEN IN LIKE ILIKE SIMILAR',
    '|| -> ->> #> #>> #- @> <@ ? ?| ?& @? @@ && & | # << >> <<= >>= &< &> -|- <-> ^@ ~ ~* !~ !~* ~~ ~~* !~~ !~~* ~= ## <<| |>> &<| |&> ?# ?- ?-| ?|| <^ >^ ~<~ ~>~ ~<=~ ~>=~ <=> <#> :~ :@ :|/ :||/ :!! :@@ :@-@ :#',
    '+ -',
    '* / %',
    '^',
    'AT',
    'COLLATE',
    ':- :+',
    'OVERLAPS',
  ),
  sqlite: levels(
    'OR',
    'AND',
    ':NOT',
    '= == <> != IS ISNULL NOTNULL BETWEEN IN LIKE GLOB REGEXP MATCH',
    '< <= > >=',
    '& | << >>',
    '+ -',
    '* / %',
    '|| -> ->>',
    'COLLATE',
    ':- :+ :~',
  ),
  mysql: levels(
    'OR ||',
    'XOR',
    'AND &&',
    ':NOT',
    `${COMPARISONS} <=> IS`,
    'BETWEEN IN LIKE REGEXP RLIKE SOUNDS MEMBER',
    '|',
    '&',
    '<< >>',
    '+ -',
    '* / % DIV MOD',
    '^',
    ':- :+ :~ :! :BINARY',
    'COLLATE',
    '-> ->>',
  ),
  bigquery: levels(
    'OR',
    'AND',
    ':NOT',
    `${COMPARISONS} IS BETWEEN IN LIKE`,
    '|',
    '^',
    '&',
    '<< >>',
    '+ -',
    '* / ||',
    ':- :+ :~',
  ),
  snowflake: levels(
    'OR',
    'AND',
    ':NOT',
    `${COMPARISONS} IS BETWEEN IN LIKE ILIKE REGEXP RLIKE`,
    '||',
    '+ -',
    '* / %',
    'COLLATE',
    ':- :+',
  ),
};
