import { whenSet } from '../../common/collections.js';
import type { JsonObject } from '../../common/json.js';
import type { Reviewed } from '../../semantic/staleness.js';
import { answer } from '../define-tool.js';
import type { ToolResult } from '../tool.js';
import type { SemanticView } from './semantic-view.js';
import type { TableJoins } from './table-joins.js';

/** The most entries in any list of a reply. */
export const MOST_LISTED = 200;

/** What the semantic tools of one session share. */
export interface LookupContext {
  /** What the caller may see now. */
  view(): Promise<SemanticView>;
  joins(): Promise<TableJoins>;
  isStale(lastReviewed: string): boolean;
}

export function ownersAndFreshness(
  { business_owner, operational_owner, last_reviewed }: Reviewed,
  context: LookupContext,
): JsonObject {
  return {
    ...whenSet({ business_owner, operational_owner }),
    ...(last_reviewed !== null && { last_reviewed, stale: context.isStale(last_reviewed) }),
  };
}

export const notFound = (text: string): ToolResult => ({ text, miss: true });

export const candidates = (query: string, found: readonly JsonObject[]): ToolResult => ({
  ...answer({ query, exact_match: false, candidates: found }),
  miss: true,
});

export function domainNotFound(name: string, known: Iterable<string>): ToolResult {
  const names = [...new Set(known)].sort();
  const more = names.length > MOST_LISTED ? ` and ${names.length - MOST_LISTED} more` : '';
  return notFound(
    `Domain '${name}' not found. Available domains: ${names.slice(0, MOST_LISTED).join(', ') || 'none'}${more}.`,
  );
}
