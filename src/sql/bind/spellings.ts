// MySQL and MariaDB disagree on the case of some letters outside ASCII, between versions and between clauses.
import { NOT_ASCII } from '../dialects/name-case.js';
import { SqlSyntaxError } from '../syntax/syntax-error.js';
import type { Binder } from './binder.js';

/** Latin, Greek and Cyrillic capitals with one small form everywhere. `İ` and `Σ` are not among them. */
const SURE_CAPITALS = /[A-Z\u00c0-\u012f\u0131-\u021f\u0386-\u03a2\u03a4-\u03ab\u0400-\u042f]/g;

const surely = (name: string): string => name.replace(SURE_CAPITALS, (letter) => letter.toLowerCase());

const perhaps = (name: string): string => name.toLowerCase().replaceAll('i\u0307', 'i').replaceAll('ς', 'σ');

/** Refuses a query with two column names that the engine may or may not take for one. */
export function refuseUnsureSpellings({ bound, spellings }: Binder): void {
  const names = [...spellings];
  const tables = new Set(bound.scans.map(({ source }) => source.relation.outputs));
  for (const outputs of [bound.outputs, ...tables])
    for (const { name } of outputs) if (name !== null) names.push(name);
  if (!names.some((name) => NOT_ASCII.test(name))) return;
  const seen = new Map<string, string>();
  for (const name of new Set(names)) {
    const [loose, strict] = [perhaps(name), surely(name)];
    if ((seen.get(loose) ?? strict) !== strict) {
      const message =
        'Two column names differ only in the case of a letter that MySQL compares unevenly, such as İ or Σ. Spell each name as it is declared, or choose another alias.';
      throw new SqlSyntaxError('unsupported-syntax', message, 0);
    }
    seen.set(loose, strict);
  }
}
