import type { Policy } from '../questions/policy.js';

export const policy: Policy = {
  fence: null,
  fenceNeedsUnion: false,
  fenceNeedsSettings: false,
  subqueriesNeedSettings: () => false,
  mergesWronglyUnder: null,
  exactText: "COLLATE(CAST({} AS VARCHAR), 'utf8')",
  binaryString: () => "COLLATE({}, 'utf8')",
  plainTextIsExact: 'never',
  comparisonsNeverFail: false,
  stringAs: () => '{}',
  momentsCompareSafely: false,
  copiesOuterConditions: false,
  listsInSubqueries: false,
  keyGroupsOnlyTables: false,
  ungroupable: null,
  samplesSubqueries: true,
  shadowableWords: null,
  namesDatabase: false,
  masks: {
    text: 'CAST({} AS VARCHAR)',
    email:
      "CASE WHEN POSITION('@', {}) > 1 THEN LEFT({}, 1) || '***@' || SPLIT_PART({}, '@', -1) WHEN {} IS NOT NULL THEN '****' END",
    last4: "CASE WHEN LENGTH({}) > 4 THEN '****' || RIGHT({}, 4) WHEN {} IS NOT NULL THEN '****' END",
    redact: "CASE WHEN {} IS NOT NULL THEN '****' END",
    hash: null,
    year: () => "DATE_TRUNC('year', {})",
    likeColumn: () => '{}',
  },
};
