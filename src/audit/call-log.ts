import type { JsonObject } from '../common/json.js';
import type { Finding, Findings } from '../guard/verdict.js';
import type { Caller } from '../policy/caller.js';
import type { ReadOrigin } from '../reads/read-outcome.js';
import type { AuditLog } from './audit-log.js';
import { claimsDetail } from './claims-detail.js';

export interface RecordedRefusal {
  readonly kind: 'blocked' | 'error';
  readonly code: string;
  readonly rule?: string | undefined;
  /** Null where it could quote a stored or a proposed value. */
  readonly message: string | null;
}

/** A query of a caller's, or a refusal of its call. */
export interface Call extends Partial<ReadOrigin> {
  readonly caller: Caller;
  readonly sql?: string | undefined;
  /** The gateway wrote `sql`, and from nothing that the record holds. */
  readonly built?: boolean | undefined;
  /** Those that the database was asked to read, or that a refused query names. */
  readonly tables?: readonly string[] | undefined;
  readonly findings?: Findings | undefined;
  readonly rowCount?: number | null | undefined;
  readonly refusal?: RecordedRefusal | undefined;
}

/** It rejects if the log cannot be written, and what the call found must then be withheld. */
export type CallLog = (call: Call) => Promise<void>;

const LONGEST_TEXT = 20_000;
const LONGEST_MESSAGE = 500;
const WITHHELD = 'The message is left out, since it may quote a value.';

export function callLog(audit: AuditLog, contractDigest: string, database: string): CallLog {
  return (call) => {
    const { tenant, principal } = call.caller;
    const kind = call.refusal ? 'refusal' : 'read';
    return audit.record({ kind, tenant, principal, contractDigest, detail: { ...detailOf(call), database } });
  };
}

function detailOf({
  caller,
  tool,
  sql,
  schema,
  table,
  request,
  built,
  tables,
  findings,
  rowCount,
  refusal,
}: Call): JsonObject {
  const found = findings ? findingsDetail(findings) : [];
  return {
    ...textDetail({ tool, sql, schema, table, request }),
    ...(built && { built }),
    ...(refusal && refusalDetail(refusal)),
    ...(rowCount !== undefined && { rowCount }),
    ...(tables && { tables }),
    ...(found.length > 0 && { findings: found }),
    ...claimsDetail(caller),
  };
}

function textDetail(texts: Record<string, string | undefined>): JsonObject {
  const detail: Record<string, string | number> = {};
  for (const [name, text] of Object.entries(texts)) {
    if (text === undefined) continue;
    detail[name] = text.slice(0, LONGEST_TEXT);
    if (text.length > LONGEST_TEXT) detail[`${name}Length`] = text.length;
  }
  return detail;
}

const causeDetail = ({ code, rule, message }: Omit<RecordedRefusal, 'kind'>): JsonObject => ({
  code,
  ...(rule !== undefined && { rule }),
  message: message?.slice(0, LONGEST_MESSAGE) ?? WITHHELD,
});

const refusalDetail = (refusal: RecordedRefusal): JsonObject => ({
  kind: refusal.kind,
  ...causeDetail(refusal),
});

function findingsDetail({ violations, warnings, logMessages }: Findings): JsonObject[] {
  const at = (enforcement: string, findings: readonly Finding[]): JsonObject[] =>
    findings.map((finding) => ({ enforcement, ...causeDetail(finding) }));
  return [...at('block', violations), ...at('warn', warnings), ...at('log', logMessages)];
}
