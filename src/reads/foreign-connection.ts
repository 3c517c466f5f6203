// What cannot run safely on a connection that the gateway did not open.
import type { CheckedQuery, Finding } from '../guard/verdict.js';

export function foreignConnectionViolations(query: CheckedQuery, remedy: string): Finding[] {
  const cause =
    query.parameters.length > 0
      ? 'This query reads a hashed column, whose key this connection is not given.'
      : query.needsOurSettings && "This connection cannot keep this query from other callers' rows.";
  return cause ? [{ code: 'unsupported-syntax', message: `${cause} ${remedy}` }] : [];
}
