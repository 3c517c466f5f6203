import { wordSet } from '../../word-set.js';
import { CLOCKS, JOINS, RESERVED } from '../common-words.js';
import { keywords } from '../keywords.js';
import { levels } from '../precedence.js';
import type { Vocabulary } from '../questions/vocabulary.js';

export const vocabulary: Vocabulary = {
  keywords: keywords(
    `${RESERVED} BETWEEN DEFAULT DELETE DROP ESCAPE EXISTS INDEX INSERT ISNULL LIMIT NOTNULL RETURNING SET TABLE TO UPDATE VALUES`,
    `${JOINS} INDEXED WINDOW`,
    CLOCKS,
  ),
  precedence: levels(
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
  builtinTypes: 'any',
  quotedBuiltinTypes: 'all',
  intervalUnits: wordSet(''),
  bareWordPositions: new Map(),
  bareWords: wordSet(''),
};
