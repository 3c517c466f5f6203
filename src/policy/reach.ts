// What a table's policy can involve, whoever the caller is. A write is bound, and its role granted, by this.
import type { Contract } from '../contract/contract.js';
import type { Catalog, TableName } from '../sql/catalog.js';
import { compile } from './compile/compile.js';
import { UNDER_EVERY_LINE } from './decide/standpoint.js';
import { hidesRows, termsOf } from './decide/terms.js';
import type { Route } from './table-policy.js';

export interface Reach {
  /** A condition keeps some of its rows from some caller. */
  readonly isCut: boolean;
  /** The columns, as stored, that can be among a caller's `fixedValues`. */
  readonly heldColumns: readonly string[];
  readonly routes: readonly Route[];
  /** The tables that its conditions read, to the end of each chain. */
  readonly tables: readonly TableName[];
  /** The tables that its masks read. */
  readonly maskTables: readonly TableName[];
}

export type ReachOf = (table: TableName) => Reach;

export function policyReach(contract: Contract, catalog: Catalog): ReachOf {
  const compiled = compile({ contract, catalog, dialect: catalog.dialect });
  const known = new Map<TableName, Reach>();

  function reachOf(name: TableName): Reach {
    const table = compiled.tables.find(name) ?? name;
    const reach = known.get(table) ?? follow(table);
    known.set(table, reach);
    return reach;
  }

  function follow(table: TableName): Reach {
    const entries = (compiled.entries.get(table) ?? []).filter(({ broken }) => !broken);
    const pins = termsOf(compiled, UNDER_EVERY_LINE, table).filters.filter(hidesRows);
    const routes = entries.flatMap(({ route }) => route ?? []);
    return {
      isCut: pins.length > 0 || entries.some(({ where, route }) => route || !where?.isTrue),
      heldColumns: [
        ...pins.map(({ column }) => column),
        ...entries.flatMap(({ where }) => [...(where?.heldTo.keys() ?? [])]),
      ],
      routes,
      tables: [
        ...new Set([
          ...entries.flatMap(({ where }) => where?.tables ?? []),
          ...routes.flatMap((route) => [route.table, ...reachOf(route.table).tables]),
        ]),
      ],
      maskTables: (compiled.masks.get(table) ?? []).flatMap(({ tables = [] }) => tables),
    };
  }

  return reachOf;
}
