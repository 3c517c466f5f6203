import { NONE } from '../syntax/build.js';
import type { Query } from '../syntax/tree.js';
import { bindQuery } from './bind-query.js';
import type { Binder } from './binder.js';
import type { BoundQuery } from './bound-query.js';
import type { Schema } from './schema.js';
import { refuseUnsureSpellings } from './spellings.js';

/** Resolves every name in a query. It judges nothing: unknown tables and columns are only noted. */
export function bind(query: Query, schema: Schema, presumed: Binder['presumed']): BoundQuery {
  const bound: Binder['bound'] = {
    query,
    dialect: schema.dialect,
    quotedStrings: new Map(),
    blocks: [],
    scans: [],
    outputs: [],
    references: new Map(),
    qualifiers: new Map(),
    subqueries: new Map(),
    respelt: new Map(),
    stars: new Map(),
    unknownNames: [],
    strayNames: [],
    hiddenCalls: [],
    foreignCalls: [],
    foreignCasts: [],
    openPivotKeys: [],
    textSearches: [],
    joins: [],
    clockRead: null,
    skipsRows: false,
  };
  const binder: Binder = {
    schema,
    spec: schema.spec,
    bound,
    presumed,
    ctes: null,
    aggregate: null,
    lambdaParameters: NONE,
    outermostRead: Number.POSITIVE_INFINITY,
    earlyCtes: 0,
    spent: 0,
    spellings: [],
  };
  const result = bindQuery(binder, null, query);
  if (binder.spec.names.caseRulesVary) refuseUnsureSpellings(binder);
  return Object.assign(bound, { result });
}
