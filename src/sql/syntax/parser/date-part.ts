import { keyword } from '../build.js';
import type { Expr } from '../tree.js';
import type { Cursor } from './cursor.js';

export function datePartArgument(p: Cursor, functionName: string, position: number): Expr | null {
  const { bareWordPositions, bareWords, intervalUnits } = p.spec.vocabulary;
  if (bareWordPositions.get(functionName) !== position) return null;
  const { word, start } = p.token;
  const isPart = intervalUnits.has(word.replace(/^SQL_TSI_/, '')) || bareWords.has(word);
  return isPart ? keyword(datePart(p), start) : null;
}

/** `DAY`, or BigQuery's `WEEK(MONDAY)`. */
export function datePart(p: Cursor): string {
  const part = p.expectWord('a part of a date, such as YEAR');
  if (part !== 'WEEK' || !p.grammar.calls.weekTakesFirstDay || !p.accept('(')) return part;
  return `WEEK(${p.expectAny('MONDAY', 'TUESDAY', 'WEDNESDAY', 'THURSDAY', 'FRIDAY', 'SATURDAY', 'SUNDAY')}${p.expectAny(')')}`;
}
