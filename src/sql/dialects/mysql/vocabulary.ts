import { wordSet } from '../../word-set.js';
import { COMPARISONS, FORMS_AND_TYPES, LOCAL_CLOCKS, RESERVED, UNITS } from '../common-words.js';
import { atPosition, keywords } from '../keywords.js';
import { levels } from '../precedence.js';
import type { Vocabulary } from '../questions/vocabulary.js';

export const vocabulary: Vocabulary = {
  keywords: keywords(
    `${RESERVED} ASC BETWEEN BINARY BOTH BY CROSS DEFAULT DELETE DESC DIV DROP EXISTS FALSE FETCH FOR FORCE IGNORE INNER INSERT LEADING LEFT
    LIKE LIMIT LOCK MOD NATURAL OUTER PARTITION PROCEDURE REGEXP RIGHT RLIKE SEPARATOR SET STRAIGHT_JOIN TABLE TRAILING TRUE UPDATE USE
    VALUES WITH XOR`,
    'FULL OFFSET WINDOW',
    `${LOCAL_CLOCKS} CURRENT_ROLE CURRENT_USER UTC_DATE UTC_TIME UTC_TIMESTAMP`,
  ),
  precedence: levels(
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
  builtinTypes: 'any',
  quotedBuiltinTypes: 'all',
  intervalUnits:
    wordSet(`${UNITS} SECOND_MICROSECOND MINUTE_MICROSECOND MINUTE_SECOND HOUR_MICROSECOND HOUR_SECOND HOUR_MINUTE DAY_MICROSECOND
    DAY_SECOND DAY_MINUTE DAY_HOUR YEAR_MONTH`),
  bareWordPositions: new Map(atPosition(0, 'timestampdiff timestampadd get_format')),
  bareWords: wordSet(FORMS_AND_TYPES),
};
