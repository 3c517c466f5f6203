import type { Rule } from '../contract/contract.js';
import type { Access } from '../policy/access.js';
import type { PolicedScan } from '../policy/confine/scan-subquery.js';
import type { BoundQuery } from '../sql/bind/bound-query.js';
import type { Schema } from '../sql/bind/schema.js';
import type { TableName } from '../sql/catalog.js';
import type { Expr } from '../sql/syntax/tree.js';
import type { Report } from './report.js';

/** A scan of a table that the caller may read. */
export interface AllowedScan extends PolicedScan {
  readonly table: TableName;
}

/** What each check is given. */
export interface Inspection {
  readonly bound: BoundQuery;
  readonly schema: Schema;
  readonly access: Access;
  /** The gateway built the query. Rules on form do not bind it, and the policy adds the caller's filter values. */
  readonly isBuilt: boolean;
  readonly scans: readonly AllowedScan[];
  /** The caller's rules that have no table, or one that the query reads. */
  readonly rules: readonly Rule[];
  readonly report: Report;
  /** What to print in place of an expression. */
  readonly replacements: Map<Expr, Expr>;
}
