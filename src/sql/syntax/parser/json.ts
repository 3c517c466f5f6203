// The clauses of the SQL/JSON functions.
import type { Template } from '../build.js';
import type { Cursor } from './cursor.js';
import { expression } from './expression.js';
import { builtinType } from './table-function.js';

const BEHAVIOURS = ['NULL', 'ABSENT', 'ERROR', 'TRUE', 'FALSE', 'UNKNOWN'];

/** `NULL ON EMPTY`, `DEFAULT x ON ERROR`, `ABSENT ON NULL`, `RETURNING type`, `WITH WRAPPER`… */
export function jsonBehaviours(p: Cursor, clause: Template): void {
  for (;;) {
    if (p.accept('RETURNING')) clause.text(` RETURNING ${builtinType(p)}`);
    else if (p.at('WITH') || p.at('WITHOUT')) {
      clause.text(` ${p.next().word} ${p.acceptPair('UNIQUE', 'KEYS') ? 'UNIQUE KEYS' : wrapper(p)}`);
    } else if (p.at('KEEP') || p.at('OMIT')) clause.text(` ${p.next().word} ${p.expectAny('QUOTES')}`);
    else {
      if (p.accept('DEFAULT')) clause.text(' DEFAULT ').operand(expression(p));
      else if (p.accept('EMPTY')) clause.text(` EMPTY ${p.expectAny('ARRAY', 'OBJECT')}`);
      else if (BEHAVIOURS.includes(p.token.word)) clause.text(` ${p.next().word}`);
      else return;
      clause.text(` ${p.expectAny('ON')} ${p.expectAny('EMPTY', 'ERROR', 'NULL')}`);
    }
  }
}

const wrapper = (p: Cursor): string =>
  [p.acceptAny('CONDITIONAL', 'UNCONDITIONAL'), p.acceptAny('ARRAY'), p.expectAny('WRAPPER')]
    .filter(Boolean)
    .join(' ');
