import type { AuditRecord } from '../../audit/audit-log.js';
import { isPlainObject } from '../../common/json.js';
import { FINDING_CODES } from '../../guard/codes.js';

/** A call as its record has it. Two that are equal get the same verdict. */
export interface RecordedQuery {
  readonly tenant: string;
  readonly principal: string | null;
  readonly roles: readonly string[];
  readonly attributes: Readonly<Record<string, readonly string[]>>;
  readonly tool: string;
  /** The agent's text, or for a write's source the gateway's. Null where the gateway would write it anew. */
  readonly sql: string | null;
  /** The arguments from which the gateway writes the query: a metric request, or a table to preview. */
  readonly request: object | null;
}

export interface Cause {
  readonly code: string;
  readonly rule: string | null;
  readonly message: string | null;
}

export interface Recorded {
  readonly query: RecordedQuery;
  /** The gateway built `sql`, which the guard then holds to fewer checks. */
  readonly isBuilt: boolean;
  /** The database could not run it. */
  readonly hasFailed: boolean;
  /** Null if the contract let it through. */
  readonly refusal: Cause | null;
}

/** The guard had passed a query that ended so. */
const DATABASE_FAULTS: readonly unknown[] = ['query-failed', 'timeout'];
const GUARD_CODES: readonly unknown[] = FINDING_CODES;

const textIn = (value: unknown): string | null => (typeof value === 'string' ? value : null);

/** Null for a record of no query. `unjudged` where it is cut short, or does not say what the contract made of it. */
export function recordedIn({ kind, tenant, principal, detail }: AuditRecord): Recorded | 'unjudged' | null {
  const { roles = [], attributes = {}, schema = null, table, code } = detail;
  const [tool, sql, arguments_] = [
    textIn(detail.tool) ?? 'run_query',
    textIn(detail.sql),
    textIn(detail.request),
  ];
  const isPreview = tool === 'preview_table' && typeof table === 'string';
  if (sql === null && arguments_ === null && !isPreview) return null;

  const needed = arguments_ !== null ? 'request' : isPreview ? 'table' : 'sql';
  const isCut = `${needed}Length` in detail || (isPlainObject(detail.cut) && needed in detail.cut);
  if (isCut || !Array.isArray(roles) || !isPlainObject(attributes)) return 'unjudged';
  const isAllowed = kind === 'read' || DATABASE_FAULTS.includes(code);
  const isRefused = arguments_ === null ? GUARD_CODES.includes(code) : detail.kind === 'blocked';
  if (!isAllowed && (!isRefused || code === 'budget-exceeded')) return 'unjudged';
  // A host's own tool is refused some queries for its connection's sake, and not the contract's.
  if (code === 'unsupported-syntax' && needed === 'sql' && tool !== 'run_query') return 'unjudged';

  const request = arguments_ !== null ? JSON.parse(arguments_) : isPreview ? { schema, table } : null;
  return {
    query: {
      tenant: tenant ?? 'default',
      principal,
      roles: roles as RecordedQuery['roles'],
      attributes: attributes as RecordedQuery['attributes'],
      tool,
      sql: request ? null : sql,
      request,
    },
    isBuilt: detail.built === true,
    hasFailed: code === 'query-failed',
    refusal: isAllowed
      ? null
      : { code: String(code), rule: textIn(detail.rule), message: textIn(detail.message) },
  };
}
