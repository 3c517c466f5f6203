import type { Policy } from '../questions/policy.js';
import { printing } from './printing.js';

export const policy: Policy = {
  fence: ' OFFSET 0',
  fenceNeedsUnion: false,
  fenceNeedsSettings: true,
  subqueriesNeedSettings: () => false,
  mergesWronglyUnder: null,
  exactText: 'encode(CAST({} AS VARCHAR))',
  binaryString: () => '({} COLLATE "C")',
  plainTextIsExact: 'in-tables',
  comparisonsNeverFail: false,
  stringAs: () => '{}',
  momentsCompareSafely: false,
  copiesOuterConditions: false,
  listsInSubqueries: false,
  keyGroupsOnlyTables: false,
  ungroupable: null,
  samplesSubqueries: true,
  shadowableWords: /^(current_\w+|session_user|user|localtime(stamp)?)$/,
  namesDatabase: true,
  masks: {
    text: 'decode(encode(CAST({} AS VARCHAR)))',
    email:
      "CASE WHEN strpos({}, '@') > 1 THEN left({}, 1) || '***@' || split_part({}, '@', -1) WHEN {} IS NOT NULL THEN '****' END",
    last4: "CASE WHEN length({}) > 4 THEN '****' || right({}, 4) WHEN {} IS NOT NULL THEN '****' END",
    redact: "CASE WHEN {} IS NOT NULL THEN '****' END",
    hash: 'sha256(unhex($2) || unhex(sha256(unhex($1) || encode(CAST({} AS VARCHAR)))))',
    year: (family) => `CAST(date_trunc('year', {}) AS ${family})`,
    likeColumn: ({ collation }) => (collation ? `({} COLLATE ${printing.quoteName(collation)})` : '{}'),
  },
};
