import type { Policy } from '../questions/policy.js';
import { printing } from './printing.js';

export const policy: Policy = {
  fence: ' LIMIT -1 OFFSET 0',
  fenceNeedsUnion: false,
  fenceNeedsSettings: false,
  subqueriesNeedSettings: () => false,
  // It turns EXISTS into a join, and counts each match towards the offset.
  mergesWronglyUnder: 'offset',
  exactText: '({} COLLATE BINARY)',
  binaryString: () => '({} COLLATE BINARY)',
  plainTextIsExact: 'in-tables',
  comparisonsNeverFail: true,
  stringAs: () => '{}',
  momentsCompareSafely: true,
  copiesOuterConditions: false,
  listsInSubqueries: true,
  keyGroupsOnlyTables: false,
  ungroupable: null,
  samplesSubqueries: false,
  shadowableWords: /^(true|false)$/,
  namesDatabase: false,
  masks: {
    text: 'CAST({} AS TEXT)',
    email:
      "CASE WHEN instr({}, '@') > 1 THEN substr({}, 1, 1) || '***' || substr({}, length(rtrim({}, replace({}, '@', '')))) WHEN {} IS NOT NULL THEN '****' END",
    last4: "CASE WHEN length({}) > 4 THEN '****' || substr({}, -4) WHEN {} IS NOT NULL THEN '****' END",
    redact: "CASE WHEN {} IS NOT NULL THEN '****' END",
    // As bytes, since the driver ends a function's text at a NUL.
    hash: 'countersign_hmac(?1, ?2, CAST(CAST({} AS TEXT) AS BLOB))',
    year: (family) => `strftime('%Y-01-01${family === 'date' ? '' : ' 00:00:00'}', {}, 'auto')`,
    likeColumn: ({ collation }) =>
      `CAST({} AS TEXT)${collation ? ` COLLATE ${printing.quoteName(collation)}` : ''}`,
  },
};
