import { wordSet } from '../../word-set.js';
import { CLOCKS, COMPARISONS, FORMS_AND_TYPES, JOINS, RESERVED, UNITS } from '../common-words.js';
import { atPosition, keywords } from '../keywords.js';
import { levels } from '../precedence.js';
import type { Vocabulary } from '../questions/vocabulary.js';

export const vocabulary: Vocabulary = {
  keywords: keywords(
    `${RESERVED} ${JOINS} ANY ARRAY ASC AT BETWEEN BY CAST DEFAULT DESC END EXISTS FALSE FETCH FOR IGNORE LATERAL LIKE LIMIT OVER PARTITION
    RESPECT SET SOME TABLESAMPLE TO TRUE WINDOW WITH`,
    'PIVOT QUALIFY UNPIVOT',
    `${CLOCKS} CURRENT_DATETIME`,
  ),
  precedence: levels(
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
  builtinTypes: wordSet(
    'array bigdecimal bigint bignumeric bool boolean byteint bytes date datetime decimal float64 geography int int64 integer interval json numeric range smallint string struct time timestamp tinyint',
  ),
  quotedBuiltinTypes: 'all',
  intervalUnits: wordSet(`${UNITS} NANOSECOND ISOWEEK ISOYEAR DAYOFWEEK DAYOFYEAR`),
  bareWordPositions: new Map([
    ...atPosition(
      1,
      'date_trunc datetime_trunc time_trunc timestamp_trunc last_day normalize normalize_and_casefold',
    ),
    ...atPosition(2, 'date_diff datetime_diff time_diff timestamp_diff'),
  ]),
  bareWords: wordSet(FORMS_AND_TYPES),
};
