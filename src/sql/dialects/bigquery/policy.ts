import type { Policy } from '../questions/policy.js';

export const policy: Policy = {
  fence: null,
  fenceNeedsUnion: false,
  fenceNeedsSettings: false,
  subqueriesNeedSettings: () => false,
  mergesWronglyUnder: null,
  exactText: 'CAST(CAST({} AS STRING) AS BYTES)',
  binaryString: () => '{}',
  plainTextIsExact: 'never',
  comparisonsNeverFail: false,
  stringAs: () => '{}',
  momentsCompareSafely: false,
  copiesOuterConditions: false,
  listsInSubqueries: false,
  keyGroupsOnlyTables: false,
  ungroupable: null,
  samplesSubqueries: false,
  shadowableWords: null,
  namesDatabase: false,
  masks: {
    text: 'CAST({} AS STRING)',
    email:
      "CASE WHEN STRPOS({}, '@') > 1 THEN CONCAT(LEFT({}, 1), '***', SUBSTR({}, INSTR({}, '@', -1))) WHEN {} IS NOT NULL THEN '****' END",
    last4: "CASE WHEN LENGTH({}) > 4 THEN CONCAT('****', RIGHT({}, 4)) WHEN {} IS NOT NULL THEN '****' END",
    redact: "CASE WHEN {} IS NOT NULL THEN '****' END",
    hash: null,
    year: () => 'DATE_TRUNC({}, YEAR)',
    likeColumn: () => '{}',
  },
};
