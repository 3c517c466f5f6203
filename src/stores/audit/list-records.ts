import { setImmediate as nextTurn } from 'node:timers/promises';
import { AUDIT_KINDS, type AuditPage, type AuditQuery, type AuditRecord } from '../../audit/audit-log.js';
import { AFTER_TIME, principalPart } from '../../audit/chain.js';
import { hasNames, tracesOf } from '../../audit/record-filter.js';
import { Parameters } from '../docket/selection.js';
import type { Database, Query } from '../sql/database.js';
import { keyOf } from '../sql/key-of.js';
import { timeOfRecord } from './time-index.js';

/** How much of the chain one statement sifts, so that a rare match holds up nothing else. */
const WINDOW = 20_000;

function selectionOf({ dialect }: Database, query: AuditQuery, after: number, before: number): Query {
  const { tenant, kinds = AUDIT_KINDS, principal, from, until, limit } = query;
  const parameters = new Parameters();
  const text = (value: string): string => `CAST(${parameters.add(value)} AS text)`;
  const time = timeOfRecord(dialect);
  const folded = `lower(content${dialect === 'postgres' ? ' COLLATE "C"' : ''})`;
  const conditions = [
    `tenant = ${parameters.add(keyOf(tenant))} AND seq > ${parameters.add(after)} AND seq < ${parameters.add(before)}`,
    ...(from ? [`${time} >= ${text(from.toISOString())}`] : []),
    ...(until ? [`${time} < ${text(until.toISOString())}`] : []),
    ...tracesOf(query).map((trace) => `${folded} LIKE ${text(`%${trace}%`)}`),
  ].join(' AND ');
  const ownPart = principal === undefined ? null : text(principalPart(tenant, principal));
  const order = `ORDER BY seq DESC LIMIT ${parameters.add(limit + 1)}`;
  // One short index scan for each kind, so that a rare kind is found as fast as a common one.
  const scans = AUDIT_KINDS.filter((kind) => kinds.includes(kind)).map((kind) => {
    const part = `'"kind":"${kind}"' || ${ownPart}`;
    const isOwn = ownPart ? `AND substr(content, ${AFTER_TIME}, length(${part})) = ${part}` : '';
    return `SELECT * FROM (SELECT seq, hash, content FROM countersign.audit
      WHERE kind = '${kind}' AND ${conditions} ${isOwn} ${order}) AS of_${kind}`;
  });
  return { text: `${scans.join(' UNION ALL ')} ${order}`, values: parameters.values };
}

/** Newest first. No index serves a filter, so one costs as much as the part of the log that it passes over. */
export async function listRecords(database: Database, query: AuditQuery): Promise<AuditPage> {
  const { kinds, principal, tool, table, rule, from, until, limit } = query;
  if (kinds && !AUDIT_KINDS.some((kind) => kinds.includes(kind))) return { items: [], next: null };
  const [ends = { first: 0, last: 0 }] = await database.all<{ first: number; last: number }>(
    `SELECT coalesce((SELECT min(seq) FROM countersign.audit), 0) AS first,
       coalesce((SELECT max(seq) FROM countersign.audit), 0) AS last`,
  );
  const isSifted = [principal, tool, table, rule, from, until].some((filter) => filter !== undefined);
  const found: AuditRecord[] = [];
  let before = Math.min(query.before ?? Number.POSITIVE_INFINITY, ends.last + 1);
  while (found.length <= limit && before > ends.first) {
    const after = isSifted ? before - WINDOW : -1;
    const { text, values } = selectionOf(database, query, after, before);
    const rows = await database.all<{ seq: number; hash: string; content: string }>(text, ...values);
    const records = rows.map(
      ({ seq, hash, content }): AuditRecord => ({ seq, ...JSON.parse(content), hash }),
    );
    found.push(...records.filter((record) => hasNames(record, query)));
    before = rows[limit]?.seq ?? after + 1;
    if (isSifted) await nextTurn();
  }
  const items = found.slice(0, limit);
  return { items, next: found.length > limit ? (items.at(-1)?.seq ?? null) : null };
}
