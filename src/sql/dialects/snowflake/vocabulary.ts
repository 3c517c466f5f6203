import { wordSet } from '../../word-set.js';
import { COMPARISONS, JOINS, LOCAL_CLOCKS, RESERVED, STANDARD_TYPES, UNITS } from '../common-words.js';
import { atPosition, keywords } from '../keywords.js';
import { levels } from '../precedence.js';
import type { Vocabulary } from '../questions/vocabulary.js';

export const vocabulary: Vocabulary = {
  keywords: keywords(
    `${RESERVED} ANY BETWEEN BY CONNECT DELETE DROP EXISTS FALSE FOR ILIKE INSERT LIKE MINUS QUALIFY REGEXP RLIKE SAMPLE SET SOME START TABLE
    TABLESAMPLE TO TRUE UPDATE VALUES WITH`,
    `${JOINS} ASOF FETCH LATERAL LIMIT MATCH_CONDITION MATCH_RECOGNIZE OFFSET PIVOT UNPIVOT WINDOW`,
    `${LOCAL_CLOCKS} CURRENT_USER`,
  ),
  precedence: levels(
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
  builtinTypes:
    wordSet(`${STANDARD_TYPES} array binary byteint datetime decfloat geography geometry map number nvarchar nvarchar2 object string timestamp_ltz timestamp_ntz timestamp_tz
    timestampltz timestampntz tinyint varbinary varchar2 variant vector`),
  quotedBuiltinTypes: wordSet(''),
  intervalUnits: wordSet(`${UNITS} ${UNITS.replaceAll(' ', 'S ')}S`),
  bareWordPositions: new Map([
    ...atPosition(0, 'dateadd datediff date_part date_trunc timeadd timediff timestampadd timestampdiff'),
    ...atPosition(1, 'last_day'),
  ]),
  bareWords:
    wordSet(`Y YY YYY YYYY YR YRS MM MON MONS D DD DAYOFMONTH DAYOFWEEK WEEKDAY DOW DW DAYOFWEEKISO DOW_ISO DAYOFYEAR YEARDAY DOY
  DY W WK WEEKOFYEAR WOY WY WEEKISO WEEK_ISO Q QTR QTRS YEAROFWEEK YEAROFWEEKISO H HH HR HRS M MI MIN MINS S SEC SECS MS MSEC US USEC NS NSEC
  NANOSECOND NANOSECONDS EPOCH EPOCH_SECOND EPOCH_SECONDS EPOCH_MILLISECOND EPOCH_MICROSECOND EPOCH_NANOSECOND TIMEZONE_HOUR TIMEZONE_MINUTE`),
};
