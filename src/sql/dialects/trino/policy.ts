import type { TypeFamily } from '../../catalog.js';
import type { Policy } from '../questions/policy.js';

const FROM_STRING: Partial<Record<TypeFamily, string>> = {
  date: 'date',
  time: 'time(12)',
  timestamp: 'timestamp(12)',
  timestamptz: 'timestamp(12) with time zone',
  uuid: 'uuid',
};

export const policy: Policy = {
  // The planner drops OFFSET 0. It moves no condition past a limit, and hands one this large to no database.
  fence: ' LIMIT 9223372036854775807',
  fenceNeedsUnion: false,
  fenceNeedsSettings: false,
  subqueriesNeedSettings: () => false,
  mergesWronglyUnder: null,
  // A `char` keeps its padding when it is cast.
  exactText: "IF(typeof({}) LIKE 'char(%', trim(TRAILING ' ' FROM CAST({} AS varchar)), CAST({} AS varchar))",
  binaryString: () => '{}',
  plainTextIsExact: 'always',
  comparisonsNeverFail: false,
  stringAs: (family) => (FROM_STRING[family] ? `TRY_CAST({} AS ${FROM_STRING[family]})` : '{}'),
  momentsCompareSafely: false,
  copiesOuterConditions: false,
  listsInSubqueries: false,
  keyGroupsOnlyTables: false,
  ungroupable: null,
  samplesSubqueries: true,
  shadowableWords: null,
  namesDatabase: true,
  masks: {
    text: 'CAST({} AS varchar)',
    email:
      "CASE WHEN strpos({}, '@') > 1 THEN substr({}, 1, 1) || '***@' || element_at(split({}, '@'), -1) WHEN {} IS NOT NULL THEN '****' END",
    last4: "CASE WHEN length({}) > 4 THEN '****' || substr({}, -4) WHEN {} IS NOT NULL THEN '****' END",
    redact: "CASE WHEN {} IS NOT NULL THEN '****' END",
    // A parameter is part of the query's text, which Trino shows in its UI and gives to its listeners.
    hash: null,
    year: () => "date_trunc('year', {})",
    likeColumn: () => 'CAST({} AS varchar)',
  },
};
