import { wordSet } from '../../word-set.js';
import { COMPARISONS, JOINS, LOCAL_CLOCKS } from '../common-words.js';
import { atPosition, keywords } from '../keywords.js';
import { levels } from '../precedence.js';
import type { Vocabulary } from '../questions/vocabulary.js';

const SESSION = 'CURRENT_CATALOG CURRENT_PATH CURRENT_ROLE CURRENT_SCHEMA CURRENT_USER';

export const vocabulary: Vocabulary = {
  keywords: keywords(
    `${JOINS} ${LOCAL_CLOCKS} ${SESSION} ALTER AND AS BETWEEN BOTH BY CASE CAST CONSTRAINT CREATE DEALLOCATE DELETE DESCRIBE
    DISTINCT DROP ELSE END ESCAPE EXCEPT EXECUTE EXISTS FALSE FOR FROM GROUP HAVING IN INSERT INTERSECT INTO IS JOIN LEADING LIKE NOT NULL
    ON OR ORDER PREPARE RECURSIVE SELECT TABLE THEN TRAILING TRUE UESCAPE UNION USING VALUES WHEN WHERE WITH`,
    'AT FETCH LIMIT MATCH_RECOGNIZE OFFSET TABLESAMPLE WINDOW',
    `${LOCAL_CLOCKS} ${SESSION}`,
  ),
  precedence: levels(
    'OR',
    'AND',
    ':NOT',
    `${COMPARISONS} IS BETWEEN IN LIKE`,
    '||',
    '+ -',
    '* / %',
    ':- :+',
    'AT',
  ),
  builtinTypes:
    wordSet(`array bigint boolean char date decimal double hyperloglog int integer interval ipaddress json map
    p4hyperloglog qdigest real row setdigest smallint tdigest time timestamp tinyint uuid varbinary varchar`),
  quotedBuiltinTypes: wordSet(''),
  intervalUnits: wordSet('YEAR MONTH DAY HOUR MINUTE SECOND'),
  bareWordPositions: new Map(atPosition(1, 'normalize')),
  bareWords: wordSet('NFC NFD NFKC NFKD'),
};
