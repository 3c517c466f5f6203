import { wordSet } from '../../word-set.js';
import {
  COMPARISONS,
  LOCAL_CLOCKS,
  POSTGRES_FAMILY,
  SESSION,
  STANDARD_TYPES,
  UNITS,
} from '../common-words.js';
import { keywords } from '../keywords.js';
import { levels } from '../precedence.js';
import type { Vocabulary } from '../questions/vocabulary.js';

export const vocabulary: Vocabulary = {
  keywords: keywords(
    `${POSTGRES_FAMILY} ANTI ASOF DESCRIBE GLOB LAMBDA PIVOT PIVOT_LONGER PIVOT_WIDER POSITIONAL QUALIFY SEMI SHOW SUMMARIZE UNPIVOT`,
    'AT BY',
    // USER is a common column, and a function here only if no column has the name.
    `${LOCAL_CLOCKS} ${SESSION}`,
  ),
  precedence: levels(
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
  builtinTypes:
    wordSet(`${STANDARD_TYPES} bignum binary bitstring blob bpchar bytea datetime enum geometry guid hugeint int1 int16 int32 int64 int128 integral
    logical long map nvarchar oid row short signed string struct time_ns timestamp_ms timestamp_ns timestamp_s timestamp_us timestamptz_ns tinyint
    tuple ubigint uhugeint uint8 uint16 uint32 uint64 uint128 uinteger union usmallint utinyint varbinary variant varint`),
  quotedBuiltinTypes: 'all',
  intervalUnits: wordSet(
    `${UNITS} DECADE CENTURY MILLENNIUM ${UNITS.replaceAll(' ', 'S ')}S DECADES CENTURIES MILLENNIA`,
  ),
  bareWordPositions: new Map(),
  bareWords: wordSet(''),
};
