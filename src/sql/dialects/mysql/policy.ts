import type { Policy } from '../questions/policy.js';

export const policy: Policy = {
  fence: ' LIMIT 18446744073709551615',
  fenceNeedsUnion: false,
  fenceNeedsSettings: false,
  subqueriesNeedSettings: (catalog) => catalog?.mariadb === true,
  // MariaDB loses rows where it materializes a semi-join under two windows.
  mergesWronglyUnder: 'window',
  exactText: 'CAST(CONVERT({} USING utf8mb4) AS BINARY)',
  binaryString: (catalog) =>
    `(CONVERT({} USING utf8mb4) COLLATE utf8mb4_${catalog?.mariadb ? 'nopad' : '0900'}_bin)`,
  plainTextIsExact: 'never',
  comparisonsNeverFail: false,
  stringAs: () => '{}',
  momentsCompareSafely: true,
  copiesOuterConditions: false,
  listsInSubqueries: false,
  keyGroupsOnlyTables: false,
  ungroupable: null,
  samplesSubqueries: false,
  shadowableWords: null,
  namesDatabase: false,
  masks: {
    text: 'CONVERT({} USING utf8mb4)',
    email:
      "CASE WHEN LOCATE('@', CAST({} AS BINARY)) > 1 THEN CONCAT(LEFT({}, 1), '***@', SUBSTRING_INDEX({}, '@', -1)) WHEN {} IS NOT NULL THEN '****' END",
    last4:
      "CASE WHEN CHAR_LENGTH({}) > 4 THEN CONCAT('****', RIGHT({}, 4)) WHEN {} IS NOT NULL THEN '****' END",
    redact: "CASE WHEN {} IS NOT NULL THEN '****' END",
    hash: 'SHA2(CONCAT(UNHEX(@countersign_2), UNHEX(SHA2(CONCAT(UNHEX(@countersign_1), CAST(CONVERT({} USING utf8mb4) AS BINARY)), 256))), 256)',
    year: (family) => `CAST(DATE_FORMAT({}, '%Y-01-01') AS ${family === 'date' ? 'DATE' : 'DATETIME'})`,
    likeColumn: ({ collation }) =>
      collation ? `CAST({} AS CHAR CHARACTER SET ${collation.split('_', 1)[0]}) COLLATE ${collation}` : '{}',
  },
};
