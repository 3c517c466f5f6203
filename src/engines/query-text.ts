import { notAQuery } from './engine-error.js';

// MySQL runs what stands in `/*! */`, so that is no comment.
const PADDING = /[\s(]+|(?:--|#)[^\n]*|\/\*(?!M?!).*?\*\//sy;
const QUERY_KEYWORD = /(?:select|with|values|table)\b/iy;

/** A read-only transaction still admits such statements as COPY, SET and KILL; this turns them away. */
export function requireQuery(sql: string): void {
  let offset = 0;
  PADDING.lastIndex = 0;
  while (PADDING.test(sql)) offset = PADDING.lastIndex;
  QUERY_KEYWORD.lastIndex = offset;
  if (!QUERY_KEYWORD.test(sql)) throw notAQuery();
}
