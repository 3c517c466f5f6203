import type { DialectSpec } from '../dialect-spec.js';
import { columns, comparisons, names, scopes } from './binding.js';
import { functions } from './functions.js';
import { grammar } from './grammar.js';
import { lexical } from './lexical.js';
import { metrics } from './metrics.js';
import { policy } from './policy.js';
import { printing } from './printing.js';
import { vocabulary } from './vocabulary.js';
import { writes } from './writes.js';

export const DUCKDB: DialectSpec = {
  name: 'duckdb',
  lexical,
  vocabulary,
  grammar,
  names,
  scopes,
  columns,
  comparisons,
  functions,
  printing,
  policy,
  metrics,
  writes,
};
