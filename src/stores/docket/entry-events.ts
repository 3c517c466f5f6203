import type { EntryEventKind } from '../../audit/audit-log.js';
import { contentOf } from '../../audit/chain.js';
import type { JsonObject } from '../../common/json.js';
import type { NewRow } from '../../docket/row.js';
import type { Change } from '../../docket/row-rules.js';
import { personOf } from '../../protocol/attestation.js';
import { canonicalHash } from '../../protocol/canonical.js';

// The audit log outlives retention, so these name fields and never hold a value or a person's words.

export function eventsOfFiling(row: NewRow): string[] {
  const { affidavit, attestation, filedAt, lineage } = row.entry;
  const proposal = eventOf(row, 'proposal', filedAt, row.labels.proposer, {
    operation: affidavit.operationType,
    entityType: affidavit.entityType,
    fields: affidavit.fields.map(({ name }) => name),
    ...(lineage.supersedes && { supersedes: lineage.supersedes }),
    ...(row.links.undoes && { undoes: row.links.undoes }),
  });
  if (attestation?.by.kind !== 'standing-order') return [proposal];
  const { policyId, version } = attestation.by;
  const detail = {
    decision: 'approve',
    standingOrder: { id: policyId, version },
    hash: canonicalHash(row.entry),
  };
  return [proposal, eventOf(row, 'decision', filedAt, null, detail)];
}

/** `row` is as `change` left it. */
export function eventsOfChange(row: NewRow, change: Change, now: Date): string[] {
  switch (change.kind) {
    case 'decide': {
      const { by, at } = change.attestation;
      return [
        eventOf(row, 'decision', at, personOf(by), {
          decision: change.decision,
          ...(by.kind === 'member-via-relay' && { relay: by.relay.principal }),
          ...(change.amended && { amended: Object.keys(change.amended.amendments) }),
          hash: canonicalHash(row.entry),
        }),
      ];
    }
    case 'withdraw':
      return [eventOf(row, 'decision', change.at, change.by, { decision: 'withdraw' })];
    case 'expire':
      return [eventOf(row, 'expiry', now.toISOString(), null, {})];
    case 'execute':
      return [eventOf(row, 'execution', now.toISOString(), row.labels.proposer, {})];
    case 'lapse':
    case 'preserve':
    case 'supersede':
    case 'link-undo':
      return [];
  }
}

function eventOf(
  { entry, labels }: NewRow,
  kind: EntryEventKind,
  at: string,
  principal: string | null,
  more: JsonObject,
): string {
  const { tenantId: tenant, entryId, toolName: tool, status, execution } = entry;
  const { database, tables } = labels;
  const detail = {
    tool,
    status,
    execution,
    ...more,
    ...(tables && { tables }),
    ...(database && { database }),
  };
  return contentOf({ at, kind, tenant, principal, contractDigest: labels.contractDigest, entryId, detail });
}
