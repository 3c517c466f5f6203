import type { Construct, QueryBody } from '../../sql/syntax/tree.js';
import type { Inspection } from '../check.js';

export function checkLimit({ bound, rules, report, isBuilt }: Inspection): void {
  if (isBuilt) return;
  for (const rule of rules)
    if (rule.query_check?.require_limit && !isLimited(bound.query)) {
      const message = 'Query must include a LIMIT clause: a number of rows, on the outermost query.';
      report.breach(rule, 'missing-limit', message, bound.query.body.start);
    }
}

/** A limit in a subquery or a CTE does not bound the result. */
function isLimited(body: QueryBody): boolean {
  if (body.kind === 'set-operation') return body.operands.every(isLimited);
  return body.kind === 'query' && ((body.limit !== null && countsRows(body.limit)) || isLimited(body.body));
}

/** `LIMIT ALL`, `LIMIT NULL`, `LIMIT -1`, a percentage, `WITH TIES` and a lone `OFFSET` can all give every row. */
function countsRows({ words, operands }: Construct): boolean {
  const shapes = operands.map((each) => (each.kind === 'literal' && each.type === 'number' ? '#' : '?'));
  const text = words.map((word, index) => word + (shapes[index] ?? '')).join('');
  return /LIMIT (#(?![%,])|[#?], #)|FETCH FIRST (# )?ROWS ONLY/.test(text);
}
