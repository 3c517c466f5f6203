import { type AuditEvent, ENTRY_EVENT_KINDS } from '../../audit/audit-log.js';
import type { EntryChange } from '../storage.js';

/** The most records that one look at the chain covers. */
export const STRIDE = 500;

/** The chain has no gaps and grows in commit order, so a reader that keeps its place misses nothing. */
export const ENTRY_EVENTS_BETWEEN = `
  SELECT seq, content FROM countersign.audit
  WHERE seq > $1 AND seq <= $2 AND kind IN (${ENTRY_EVENT_KINDS.map((kind) => `'${kind}'`)}) ORDER BY seq`;

export interface EntryEventRow {
  readonly seq: number;
  readonly content: string;
}

export interface EntryEvent extends AuditEvent {
  readonly kind: EntryChange['kind'];
  readonly tenant: string;
  readonly entryId: string;
  readonly detail: AuditEvent['detail'] & Pick<EntryChange, 'status' | 'execution'>;
}

export function changeOf(content: string): EntryChange {
  const { kind, tenant, entryId, detail }: EntryEvent = JSON.parse(content);
  return { kind, tenantId: tenant, entryId, status: detail.status, execution: detail.execution };
}
