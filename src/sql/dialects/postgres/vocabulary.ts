import { wordSet } from '../../word-set.js';
import {
  COMPARISONS,
  FORMS_AND_TYPES,
  LOCAL_CLOCKS,
  POSTGRES_FAMILY,
  SESSION,
  STANDARD_TYPES,
} from '../common-words.js';
import { atPosition, keywords } from '../keywords.js';
import { levels } from '../precedence.js';
import type { Vocabulary } from '../questions/vocabulary.js';

export const vocabulary: Vocabulary = {
  keywords: keywords(
    `${POSTGRES_FAMILY} ${LOCAL_CLOCKS} ${SESSION} GRANT USER`,
    '',
    `${LOCAL_CLOCKS} ${SESSION} SYSTEM_USER USER`,
  ),
  precedence: levels(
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
  builtinTypes:
    wordSet(`${STANDARD_TYPES} box bpchar bytea cidr circle datemultirange daterange inet int4multirange int4range int8multirange int8range jsonb
    jsonpath line lseg macaddr macaddr8 money name nummultirange numrange oid path point polygon regconfig tsmultirange tsquery tsrange tstzmultirange
    tstzrange tsvector varbit xml`),
  quotedBuiltinTypes: wordSet(
    'bit bool bpchar char date float4 float8 int2 int4 int8 interval json jsonb numeric text time timestamp timestamptz uuid varchar',
  ),
  intervalUnits: wordSet('YEAR MONTH DAY HOUR MINUTE SECOND'),
  bareWordPositions: new Map(atPosition(1, 'normalize')),
  bareWords: wordSet(FORMS_AND_TYPES),
};
