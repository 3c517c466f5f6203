import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { AuditSummary, TableReads } from '../api/types.js';
import { searchOf } from '../shell/paths.js';
import { Text } from '../text/text.js';
import { counted, tableName } from '../text/words.js';
import { Ranking } from './ranking.js';

/** To the records behind a figure. The log's `from` is a time in the reviewer's own zone. */
function logPath({ since }: AuditSummary, filters: Record<string, string>): string {
  const start = new Date(since ?? 0);
  const from = new Date(start.getTime() - start.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
  return `/log${searchOf({ ...filters, from })}`;
}

function Readers({ readers, reader_count: all }: TableReads): ReactNode {
  return (
    <span className="readers">
      {readers.map(({ principal, reads }) => (
        <span key={JSON.stringify(principal)}>
          <Text>{principal ?? 'An unnamed agent'}</Text> <b>{reads.toLocaleString('en')}</b>{' '}
        </span>
      ))}
      {all > readers.length && <span>and {all - readers.length} more</span>}
    </span>
  );
}

export function TablesRead({ summary }: { summary: AuditSummary }): ReactNode {
  const { tables, table_count: all } = summary;
  const hasSeveral = new Set(tables.flatMap(({ database }) => database ?? [])).size > 1;
  return (
    <section>
      <h2>Who read which tables</h2>
      {all === 0 && <p className="muted">No table was read.</p>}
      <Ranking
        label="Tables read"
        unit="reads"
        items={tables.map((each) => ({
          key: JSON.stringify([each.database, each.table]),
          name: (
            <>
              <Link href={logPath(summary, { kind: 'read', table: each.table })}>
                <Text>{tableName(each.table)}</Text>
              </Link>
              {hasSeveral && each.database && (
                <small>
                  <Text>{each.database}</Text>
                </small>
              )}
            </>
          ),
          count: each.reads,
          tone: 'info',
          note: <Readers {...each} />,
        }))}
      />
      {all > tables.length && (
        <p className="muted">
          <code>countersign audit summary --json</code> has all {all.toLocaleString('en')} tables.
        </p>
      )}
    </section>
  );
}

export function Refusals({ summary }: { summary: AuditSummary }): ReactNode {
  return (
    <section>
      <h2>What was refused most</h2>
      {summary.refusals === 0 && <p className="muted">Nothing was refused.</p>}
      <Ranking
        label="Refusals"
        unit="refusals"
        items={summary.refused.map(({ kind, code, rule, count, callers, message }) => ({
          key: JSON.stringify([kind, code, rule]),
          name: (
            <>
              <Link href={logPath(summary, { kind: 'refusal', rule: rule ?? code })}>
                <Text>{rule ? `Rule ${rule}` : code}</Text>
              </Link>{' '}
              <span className="muted">
                <Text>
                  {[kind === 'error' && 'an error', rule && code, counted(callers, 'agent')]
                    .filter(Boolean)
                    .join(' · ')}
                </Text>
              </span>
            </>
          ),
          count,
          tone: kind === 'error' ? 'bad' : 'caution',
          note: message && <Text>{message}</Text>,
        }))}
      />
    </section>
  );
}
