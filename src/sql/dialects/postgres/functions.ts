import { wordSet } from '../../word-set.js';
import type { Functions } from '../questions/functions.js';
import { SAFE_FUNCTIONS } from './safe-functions.js';

export const functions: Functions = {
  unshadowedSchema: 'pg_catalog',
  safe: SAFE_FUNCTIONS,
  builtinQualifiers: new Map([['pg_catalog', '']]),
  callAggregateByName: wordSet(''),
  fieldsCanBeCalls: true,
  countOfStarReadsNoColumn: true,
  namesAreUpperCase: false,
  minAndMaxCanBeScalar: false,
  anyCanStandInFrom: true,
  castsReadClock: true,
  clocksTakeTimeZone: false,
  dateFunctionsReadClock: false,
};
