import type { JsonObject } from '../../common/json.js';
import { mapsOf, textOf, textsOf } from '../../semantic/importing/loose.js';
import { wordsOf } from './sensitive-columns.js';

const CLASSIFIED = /restricted|confidential|secret|sensitive|private|personal|\b(?:pii|phi|pci)\b/;
const NEGATED = /^(?:non|un)|\b(?:not?|non|none|false|public)\b/;

/** Whether a property, or one nested in it, is marked as restricted or personal. */
export function isClassified(property: JsonObject): boolean {
  const custom = mapsOf(property.customproperties ?? property.customProperties).map(
    ({ property, value }) => `${textOf(property)} ${textOf(value)}`,
  );
  const labels = [textOf(property.classification), ...textsOf(property.tags), ...custom];
  return (
    labels
      .map((label) => wordsOf(label).join(' '))
      .some((label) => CLASSIFIED.test(label) && !NEGATED.test(label)) ||
    [...mapsOf(property.properties), ...mapsOf(property.items)].some(isClassified)
  );
}
