// Prints a bound query so that each scan of a ruled table holds only the caller's rows and columns.
import type { BoundQuery, Source } from '../../sql/bind/bound-query.js';
import type { Schema } from '../../sql/bind/schema.js';
import { print } from '../../sql/print/print.js';
import type { DerivedTable, Expr, TableRef } from '../../sql/syntax/tree.js';
import { isEnforced } from '../decide/terms.js';
import { printedName } from '../names.js';
import type { TablePolicy } from '../table-policy.js';
import { isCarriedByJoin } from './carried.js';
import { callersColumnName } from './column-names.js';
import { CopiedConditions } from './copied-conditions.js';
import { lacksFenceElsewhere, needsFence, readsOtherTables, showsMaskTwice } from './fence.js';
import { addedGroupKeys } from './group-keys.js';
import { lookedUpSources, rowByRow } from './looked-up.js';
import { refuseShadowedWords, refuseTableOnlyForms } from './refusals.js';
import { type PolicedScan, type RuledScan, scanColumns, scanSubquery } from './scan-subquery.js';
import { subqueryNames } from './subquery-names.js';
import { keepWrittenNames } from './written-names.js';

export interface Confined {
  readonly sql: string;
  /** It refers to the two parameters of the `hash` mask. */
  readonly needsMaskKey: boolean;
  readonly readsMasked: boolean;
  /** It keeps hidden rows hidden only on the gateway's own connections. */
  readonly needsOurSettings: boolean;
  /** False where it lacks a mask, which cannot be printed without the table's columns. Such SQL is not for running. */
  readonly complete: boolean;
  /** The name that the caller's own text would give a column that the engine has named so. */
  columnName(engineName: string): string;
}

/** A table that lacks a blocked column counts too: it may have gained it since the catalog was read. */
export const isRuled = ({ rows, masks, blocks }: TablePolicy): boolean =>
  rows !== null || masks.size > 0 || blocks.some(isEnforced);

/** `expressions` holds what else to print in place of the query's own. It throws `SqlSyntaxError`. */
export function confine(
  bound: BoundQuery,
  schema: Schema,
  all: readonly PolicedScan[],
  expressions: Map<Expr, Expr>,
): Confined {
  const tables = new Map<TableRef, readonly string[]>();
  for (const { scan, policy } of all) {
    const { name } = scan.ref;
    const path = printedName(schema, policy.table);
    if (schema.catalog) tables.set(scan.ref, path);
    else if (name.length === 1) tables.set(scan.ref, path.with(-1, name[0]?.name ?? ''));
  }
  for (const [ref, name] of bound.respelt) tables.set(ref, [name]);
  for (const [ref, text] of bound.quotedStrings) if (!expressions.has(ref)) expressions.set(ref, text);
  const ruled = all.filter(({ policy }) => isRuled(policy));
  if (ruled.length === 0) {
    const columnName = (name: string): string => callersColumnName(name, schema, tables, [], bound);
    return {
      sql: print(bound.query, schema.dialect, { tables, expressions }),
      needsMaskKey: false,
      readsMasked: false,
      needsOurSettings: false,
      complete: true,
      columnName,
    };
  }

  refuseTableOnlyForms(bound, schema, ruled);
  refuseShadowedWords(bound, schema, ruled);
  const renamed = subqueryNames(bound, schema, ruled, expressions);
  const fenced = needsFence(bound, schema, all);
  const policies = new Map<Source, TablePolicy>();
  for (const { scan, policy } of all) policies.set(scan.source, policy);
  const copies = fenced ? new CopiedConditions(bound, schema, renamed, policies) : null;
  const lookedUp = schema.spec.policy.listsInSubqueries ? lookedUpSources(bound, policies, fenced) : null;
  const scans = new Map<TableRef, DerivedTable>();
  const planned: RuledScan[] = [];
  for (const { scan, policy } of ruled) {
    const { rows } = policy;
    const isCarried = rows !== null && !fenced && isCarriedByJoin(bound, scan.source, policies);
    const condition = (isCarried ? rows.besidesRoutes : rows?.condition) ?? null;
    const plan: RuledScan = {
      scan,
      policy,
      name: renamed.get(scan.source) ?? scan.source.name,
      table: tables.get(scan.ref) ?? scan.ref.name.map(({ name }) => name),
      columns: scanColumns(bound, schema, scan, policy),
      condition: condition && !rows?.canFail && lookedUp?.has(scan.source) ? rowByRow(condition) : condition,
      // Which rows a policy is tried on must not be the query's choice, if some row can make it fail.
      copies: copies && rows && !rows.canFail ? copies.for(scan.source, policy) : [],
      fence: (fenced && rows) || showsMaskTwice(bound, { scan, policy }) ? schema.spec.policy.fence : null,
    };
    scans.set(scan.ref, scanSubquery(plan, schema));
    planned.push(plan);
  }
  const groupKeys = addedGroupKeys(bound, schema, planned, expressions);
  keepWrittenNames(bound, schema, ruled, expressions);
  return {
    sql: print(bound.query, schema.dialect, { tables, scans, expressions, groupKeys }),
    needsMaskKey: planned.some(({ columns }) => columns?.some(({ mask }) => mask?.entry.mask === 'hash')),
    readsMasked: planned.some(({ columns }) => columns?.some(({ mask }) => mask)),
    needsOurSettings:
      (fenced && lacksFenceElsewhere(schema)) ||
      (schema.spec.policy.subqueriesNeedSettings(schema.catalog) && ruled.some(readsOtherTables)),
    complete: planned.every(({ columns, policy }) => columns !== null || policy.masks.size === 0),
    columnName: (name) => callersColumnName(name, schema, tables, planned, bound),
  };
}
