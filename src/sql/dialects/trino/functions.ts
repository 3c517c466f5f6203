import { wordSet } from '../../word-set.js';
import type { Functions } from '../questions/functions.js';
import { SAFE_FUNCTIONS } from './safe-functions.js';

export const functions: Functions = {
  unshadowedSchema: null,
  safe: SAFE_FUNCTIONS,
  builtinQualifiers: new Map(),
  callAggregateByName: wordSet(''),
  fieldsCanBeCalls: false,
  countOfStarReadsNoColumn: false,
  namesAreUpperCase: false,
  minAndMaxCanBeScalar: false,
  anyCanStandInFrom: false,
  castsReadClock: false,
  clocksTakeTimeZone: false,
  dateFunctionsReadClock: false,
};
