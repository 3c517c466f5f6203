import { dialectSpec } from '../../sql/dialects/index.js';
import { printExpression } from '../../sql/print/print.js';
import type { Inspection } from '../check.js';

/** DuckDB finds a PIVOT's values with a statement of its own, and a read is one statement. */
export function checkPivotValues({ bound, report }: Inspection): void {
  const [key] = bound.openPivotKeys;
  if (!key || !dialectSpec(bound.dialect).grammar.tables.openPivotRunsSecondStatement) return;
  const name = printExpression(key, bound.dialect);
  const message = `A PIVOT must list its values, as in ON ${name} IN ('a', 'b'). Find them first with SELECT DISTINCT ${name}.`;
  report.refuse('unsupported-syntax', message, key.start);
}
