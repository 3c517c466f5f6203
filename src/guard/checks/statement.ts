import type { SqlSyntaxError } from '../../sql/syntax/syntax-error.js';
import type { Report } from '../report.js';

/** Only one query ever passes. `forbidden_operations` decides no more than the wording. */
export function refuseStatement(report: Report, error: SqlSyntaxError, forbidden: readonly string[]): void {
  const { code, message, offset, statement } = error;
  if (code === 'not-a-query' && forbidden.some((operation) => operation.toUpperCase() === statement))
    report.refuse(
      'forbidden-operation',
      `Forbidden operation: ${statement}. Only a query can run here.`,
      offset,
    );
  else report.refuse(code, code === 'parse-error' ? `SQL parse error: ${message}` : message, offset);
}
