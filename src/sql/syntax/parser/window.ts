import { NONE, Template } from '../build.js';
import type { Construct, Identifier, WindowSpec } from '../tree.js';
import type { Cursor } from './cursor.js';
import { expression, expressionAbove } from './expression.js';
import { orderItem } from './ordering.js';

const atFrame = (p: Cursor): boolean => p.at('ROWS') || p.at('RANGE') || p.at('GROUPS');

export function windowDefinition(p: Cursor): { name: Identifier; spec: WindowSpec } {
  const name = p.name();
  p.expect('AS');
  return { name, spec: windowSpec(p) };
}

export function windowSpec(p: Cursor): WindowSpec {
  if (!p.accept('(')) return { base: p.name(), bare: true, partitionBy: NONE, orderBy: NONE, frame: null };
  const base = p.atName() && !p.at('PARTITION') && !atFrame(p) ? p.name() : null;
  const partitionBy = p.acceptPair('PARTITION', 'BY') ? p.list(expression) : NONE;
  const orderBy = p.acceptPair('ORDER', 'BY') ? p.list(orderItem) : NONE;
  const frame = atFrame(p) ? windowFrame(p) : null;
  p.expect(')');
  return { base, bare: false, partitionBy, orderBy, frame };
}

function windowFrame(p: Cursor): Construct {
  const { word, start } = p.next();
  const frame = new Template().text(`${word} `);
  if (p.accept('BETWEEN')) {
    frameBound(p, frame.text('BETWEEN '));
    frame.text(` ${p.expectAny('AND')} `);
  }
  frameBound(p, frame);
  if (p.accept('EXCLUDE')) {
    const excluded = p.acceptPair('CURRENT', 'ROW')
      ? 'CURRENT ROW'
      : p.acceptPair('NO', 'OTHERS')
        ? 'NO OTHERS'
        : p.expectAny('GROUP', 'TIES');
    frame.text(` EXCLUDE ${excluded}`);
  }
  return frame.build('clause', start);
}

function frameBound(p: Cursor, frame: Template): void {
  if (p.acceptPair('CURRENT', 'ROW')) {
    frame.text('CURRENT ROW');
    return;
  }
  if (p.accept('UNBOUNDED')) frame.text('UNBOUNDED');
  else frame.operand(expressionAbove(p, 'AND'));
  frame.text(` ${p.expectAny('PRECEDING', 'FOLLOWING')}`);
}
