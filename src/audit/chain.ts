import { hash } from 'node:crypto';
import type { Json, JsonObject } from '../common/json.js';
import type { AuditEvent, ChainPoint } from './audit-log.js';

export const GENESIS: ChainPoint = { seq: 0, hash: '0'.repeat(64) };

const LONGEST_DETAIL = 16_384;

export const digestOf = (content: string): string => hash('sha256', content);

/** The chain covers a record's digest, not its content, so that a purge can erase the content. */
export function nextPoint(previous: ChainPoint, digest: string): ChainPoint {
  const seq = previous.seq + 1;
  return { seq, hash: hash('sha256', `${previous.hash}:${seq}:${digest}`) };
}

/** The text that is stored and hashed. The order of its keys is part of the stored format. */
export function contentOf({
  at,
  kind,
  tenant,
  principal,
  contractDigest,
  entryId,
  detail,
}: AuditEvent): string {
  const event = { at, kind, tenant, principal, contractDigest, entryId, detail };
  const content = JSON.stringify(event);
  return content.length <= LONGEST_DETAIL ? content : JSON.stringify({ ...event, detail: cutShort(detail) });
}

/** A value that is too long keeps its start; `cut` holds the SHA-256 of the whole. */
function cutShort(detail: JsonObject): JsonObject {
  const cut: [string, string][] = [];
  const kept = Object.entries(detail).map(([key, value]): [string, Json] => {
    const text = typeof value === 'string' ? value : JSON.stringify(value ?? null);
    if (text.length <= LONGEST_DETAIL) return [key, value];
    cut.push([key, digestOf(text)]);
    return [key, text.slice(0, LONGEST_DETAIL)];
  });
  return cut.length === 0 ? detail : { ...Object.fromEntries(kept), cut: Object.fromEntries(cut) };
}

/** Where a record's time starts in its text, counted from 1, and its length. */
export const TIME_IN_TEXT = ['{"at":"'.length + 1, '2000-01-01T00:00:00.000Z'.length] as const;

/** Where a record's text goes on after its time, counted from 1. */
export const AFTER_TIME = '{"at":"2000-01-01T00:00:00.000Z",'.length + 1;

/** What follows the kind in the text of each of one principal's records. */
export const principalPart = (tenant: string, principal: string): string =>
  `,${JSON.stringify({ tenant, principal }).slice(1, -1)},`;
