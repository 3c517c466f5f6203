import type { Policy } from '../questions/policy.js';
import { printing } from './printing.js';

export const policy: Policy = {
  fence: ' OFFSET 0',
  fenceNeedsUnion: true,
  fenceNeedsSettings: false,
  subqueriesNeedSettings: () => false,
  mergesWronglyUnder: null,
  exactText: '(CAST({} AS text) COLLATE "C")',
  binaryString: () => '({} COLLATE "C")',
  plainTextIsExact: 'always',
  comparisonsNeverFail: false,
  stringAs: () => '{}',
  momentsCompareSafely: true,
  copiesOuterConditions: true,
  listsInSubqueries: false,
  keyGroupsOnlyTables: true,
  ungroupable: {
    types: /^(json|jsonpath|xml|point|line|lseg|box|path|polygon|circle)$/,
    anyValue: (name) => `(SELECT (array_agg({}))[1] AS ${printing.quoteName(name)})`,
  },
  samplesSubqueries: false,
  shadowableWords: null,
  namesDatabase: false,
  masks: {
    text: '(CAST({} AS text) COLLATE "default")',
    email:
      "CASE WHEN strpos({}, '@') > 1 THEN left({}, 1) || '***@' || reverse(split_part(reverse({}), '@', 1)) WHEN {} IS NOT NULL THEN '****' END",
    last4: "CASE WHEN length({}) > 4 THEN '****' || right({}, 4) WHEN {} IS NOT NULL THEN '****' END",
    redact: "CASE WHEN {} IS NOT NULL THEN '****' END",
    hash: "encode(sha256(decode($2, 'hex') || sha256(decode($1, 'hex') || convert_to(CAST({} AS text), 'UTF8'))), 'hex')",
    year: (family) =>
      `CAST(date_trunc('year', ${family === 'date' ? 'CAST({} AS timestamp)' : '{}'}) AS ${family})`,
    likeColumn: ({ name, collation }) => {
      const base = /^character varying/.test(name) ? 'varchar' : /citext"?$/.test(name) ? name : 'text';
      return collation
        ? `(CAST({} AS ${base}) COLLATE ${printing.quoteName(collation)})`
        : `CAST({} AS ${base})`;
    },
  },
};
