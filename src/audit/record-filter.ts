import { isPlainObject } from '../common/json.js';
import type { AuditEvent, AuditQuery, RecordFilter } from './audit-log.js';
import { mayName } from './same-table.js';

type Names = Pick<AuditQuery, 'tool' | 'table' | 'rule'>;

const listIn = (value: unknown): readonly unknown[] => (Array.isArray(value) ? value : []);

/** Where a record has no list of tables, the query's text is all that there is to go by. */
function namesTable({ detail }: AuditEvent, wanted: string): boolean {
  const { tables, schema, table, entityType, sql } = detail;
  const names = [...listIn(tables), entityType, table && `${schema ?? ''}.${table}`];
  if (names.some((name) => typeof name === 'string' && mayName(wanted, name))) return true;
  if (tables !== undefined || typeof sql !== 'string') return false;
  const bare = wanted.slice(wanted.lastIndexOf('.') + 1).replace(/[$()*+?[\\\]^{|}]/g, '\\$&');
  return new RegExp(`(?<![\\p{L}\\p{N}_])${bare}(?![\\p{L}\\p{N}_])`, 'iu').test(sql);
}

/** By the rule's name or the finding's code, since the guard's own checks have no rule. */
function namesRule({ detail }: AuditEvent, wanted: string): boolean {
  return [detail, ...listIn(detail.findings)].some(
    (cause) => isPlainObject(cause) && [cause.rule, cause.code].some((name) => isNamed(name, wanted)),
  );
}

const isNamed = (name: unknown, wanted: string): boolean =>
  typeof name === 'string' && name.toLowerCase() === wanted;

export function hasNames(event: AuditEvent, { tool, table, rule }: Names): boolean {
  return (
    (tool === undefined || isNamed(event.detail.tool, tool.toLowerCase())) &&
    (table === undefined || namesTable(event, table.toLowerCase())) &&
    (rule === undefined || namesRule(event, rule.toLowerCase()))
  );
}

/** Runs of lower-case ASCII that the text of each such record holds once lower-cased, for a database to sift by. */
export function tracesOf({ tool, table, rule }: Names): string[] {
  return [tool, table?.slice(table.lastIndexOf('.') + 1), rule].flatMap(
    (name) => name?.match(/[\w-]+/)?.[0].toLowerCase() ?? [],
  );
}

/** `null` stands for an erased record, which passes only where nothing is asked. */
export function matcherOf(
  tenant: string | undefined,
  filter: RecordFilter,
): (event: AuditEvent | null) => boolean {
  const { kinds, principal } = filter;
  const [from, until] = [filter.from?.toISOString(), filter.until?.toISOString()];
  if ([tenant, kinds, principal, from, until].every((part) => part === undefined)) return () => true;
  return (event) =>
    event !== null &&
    (tenant === undefined || event.tenant === tenant) &&
    (kinds === undefined || kinds.includes(event.kind)) &&
    (principal === undefined || event.principal === principal) &&
    (from === undefined || event.at >= from) &&
    (until === undefined || event.at < until);
}
