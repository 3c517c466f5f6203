// A trigger, a cascade or a call can put right what looks like a conflict. Then nothing may be refused for it.
import { type Catalog, fullName, type TableName } from '../../sql/catalog.js';
import { sameTable } from '../declarations/bound-write.js';
import type { PlannedStep } from './plan.js';
import type { TableRules, TriggerRule } from './rules/table-rules.js';
import type { Grounds } from './scene.js';

const QUOTE = '["`\\[\\]]?';
const word = (name: string): string =>
  `${QUOTE}${name.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')}(?![\\p{L}\\p{N}_])${QUOTE}`;
const has = (body: string, pattern: string): boolean => new RegExp(pattern, 'iu').test(body);

const runsUnseenCode = (body: string, { userFunctions }: Catalog): boolean =>
  /\b(?:perform|call|execute)\b/i.test(body) ||
  userFunctions.some((name) => has(body, `\\b${word(name)}\\s*\\(`));

const writesTo = (body: string, { name }: TableName): boolean =>
  has(body, `\\b(?:into|update(?:\\s+or\\s+\\w+)?|delete\\s+from)\\s+(?:only\\s+)?(?:\\S+\\.)?${word(name)}`);

/** It may set one of the columns, replace the row, or have it skipped. */
const altersRow = (body: string, columns: readonly string[]): boolean =>
  /\breturn\s+null\b|\braise\s*\(\s*ignore\b|\bnew\s*:?=|\binto\s+(?:strict\s+)?new\b/i.test(body) ||
  columns.some((name) => has(body, `\\bnew\\.${word(name)}(?:\\[[^\\]]*\\])?\\s*:?=`));

export function isInDoubt(
  { tables, columns, atCommit }: Grounds,
  place: number,
  steps: readonly (PlannedStep & { readonly rules: TableRules })[],
  catalog: Catalog,
): boolean {
  return steps
    .slice(0, atCommit ? undefined : place + 1)
    .some(({ table, operation, cascades, rules, isPartial }, index) => {
      const interferes = ({ on, isBefore, body }: TriggerRule): boolean => {
        if (on !== operation) return false;
        if (body === null || runsUnseenCode(body, catalog))
          return index === place ? isBefore || (atCommit && tables.length > 0) : tables.length > 0;
        if (tables.some((each) => writesTo(body, each))) return true;
        // What an earlier step's trigger makes of its own row matters where this rule reads that table.
        if (index !== place)
          return (
            isBefore && tables.some((each) => table && sameTable(each, table)) && altersRow(body, columns)
          );
        return isBefore && altersRow(body, columns);
      };
      const isReached = (each: TableName): boolean =>
        !table ||
        (isPartial && index !== place && sameTable(table, each)) ||
        cascades === 'any' ||
        cascades.some((cascade) => cascade.table === fullName(each)) ||
        table.parents.some((parent) => sameTable(parent, each)) ||
        catalog.tables.some(
          (own) => sameTable(own, each) && own.parents.some((parent) => sameTable(parent, table)),
        );
      return tables.some(isReached) || rules.triggers.some(interferes);
    });
}
