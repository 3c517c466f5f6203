import type { DialectSpec } from '../dialect-spec.js';
import { columns, comparisons, names, scopes } from './binding.js';
import { functions } from './functions.js';
import { grammar } from './grammar.js';
import { lexical } from './lexical.js';
import { policy } from './policy.js';
import { printing } from './printing.js';
import { vocabulary } from './vocabulary.js';

export const SNOWFLAKE: DialectSpec = {
  name: 'snowflake',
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
  metrics: null,
  writes: null,
};
