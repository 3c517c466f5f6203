import { literal, Template } from '../build.js';
import type { Construct } from '../tree.js';
import type { Cursor } from './cursor.js';
import { expression } from './expression.js';

const METHODS = ['BERNOULLI', 'SYSTEM', 'RESERVOIR', 'BLOCK', 'ROW'];

export function tableSample(p: Cursor): Construct | null {
  return p.accept('TABLESAMPLE') || (p.grammar.tables.hasSampleSynonyms && p.accept('SAMPLE'))
    ? sampleClause(p, 'TABLESAMPLE')
    : null;
}

/** What follows `TABLESAMPLE` or `USING SAMPLE`. */
export function sampleClause(p: Cursor, introduction: string): Construct {
  const { start } = p.token;
  const clause = new Template().text(` ${introduction} `);
  if (p.grammar.tables.sampleSizeMayComeFirst && p.token.type === 'number') {
    sampleSize(p, clause);
    if (p.accept('(')) {
      clause.text(
        ` (${p.expectAny(...METHODS)}${p.accept(',') ? `, ${p.expectType('number')}` : ''}${p.expectAny(')')}`,
      );
    }
    return clause.build('clause', start);
  }
  clause.text(`${p.at('(') ? '' : p.expectAny(...METHODS)}${p.expectAny('(')}`);
  sampleSize(p, clause);
  clause.text(p.expectAny(')'));
  if (p.accept('REPEATABLE') || (p.grammar.tables.hasSampleSynonyms && p.accept('SEED'))) {
    clause
      .text(` REPEATABLE ${p.expectAny('(')}`)
      .operand(expression(p))
      .text(p.expectAny(')'));
  }
  return clause.build('clause', start);
}

function sampleSize(p: Cursor, clause: Template): void {
  const { start } = p.token;
  clause.operand(
    p.grammar.tables.sampleSizeIsExpression
      ? expression(p)
      : literal('number', p.expectType('number'), start),
  );
  if (p.acceptAny('%', 'PERCENT')) clause.text(' PERCENT');
  else if (p.accept('ROWS')) clause.text(' ROWS');
}
