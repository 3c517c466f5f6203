import type { ApprovalTimes, AuditSummary } from '../../audit/summary/summary.js';
import { table } from '../terminal.js';

const MOST_ROWS = 20;
const MOST_READERS = 5;

const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;
const inTenant = (name: string, tenant: string): string =>
  tenant === 'default' ? name : `${tenant}/${name}`;

function duration(seconds: number | null): string {
  const units = [
    ['d', 86_400],
    ['h', 3600],
    ['min', 60],
  ] as const;
  const [unit, size] = units.find(([, each]) => (seconds ?? 0) >= 2 * each) ?? ['s', 1];
  return `${Number(((seconds ?? 0) / size).toFixed(1))} ${unit}`;
}

function section(title: string, heading: readonly string[], rows: readonly (string | number)[][]): string {
  if (rows.length === 0) return `${title}: none.`;
  const shown = rows.slice(0, MOST_ROWS).map((row) => row.map(String));
  const more = rows.length > shown.length ? `\n${rows.length - shown.length} more are in --json.` : '';
  return `${title}\n${table(heading, shown)}${more}`;
}

function approvalsLine({ count, median_seconds, p90_seconds, longest_seconds }: ApprovalTimes): string {
  if (count === 0) return 'Approvals by people: none.';
  return `${counted(count, 'approval')} by people: half within ${duration(median_seconds)}, nine in ten within ${duration(p90_seconds)}, the longest ${duration(longest_seconds)}.`;
}

export function summaryText(summary: AuditSummary): string {
  const { since, until, reads, refusals, tables, refused, approvals, writes } = summary;
  const period = `${since ? ` since ${since}` : ''}${until ? ` before ${until}` : ''}` || ' in the whole log';
  const hasSeveral = new Set(tables.flatMap(({ database }) => database ?? [])).size > 1;
  return [
    `${counted(reads, 'read')} and ${counted(refusals, 'refusal')}${period}.`,
    section(
      'Tables read',
      ['table', 'reads', 'by'],
      tables.map(({ database, table: name, reads: count, readers }) => [
        hasSeveral && database ? `${name} in ${database}` : name,
        count,
        readers
          .slice(0, MOST_READERS)
          .map((reader) => `${inTenant(reader.principal ?? '(anonymous)', reader.tenant)} ${reader.reads}`)
          .concat(readers.length > MOST_READERS ? `${readers.length - MOST_READERS} more` : [])
          .join(', '),
      ]),
    ),
    section(
      'Refused',
      ['code', 'rule', 'times', 'callers'],
      refused.map(({ code, rule, count, callers }) => [code, rule ?? '', count, callers]),
    ),
    approvalsLine(approvals),
    section(
      'Writes',
      ['write', 'proposed', 'unchanged', 'corrected', 'rejected', 'expired', 'withdrawn', 'by order', ''],
      writes.map((write) => [
        inTenant(write.tool, write.tenant),
        write.proposed,
        write.approved_unchanged,
        write.corrected,
        write.rejected,
        write.expired,
        write.withdrawn,
        write.by_standing_order,
        write.always_approved_unchanged ? 'always approved unchanged' : '',
      ]),
    ),
  ].join('\n\n');
}
