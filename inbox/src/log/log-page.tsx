import { ScrollText } from 'lucide-react';
import type { ReactNode } from 'react';
import { useSearchParams } from 'wouter';
import { usePaged } from '../api/paged.js';
import type { LogRecord } from '../api/types.js';
import { Text } from '../text/text.js';
import { counted } from '../text/words.js';
import { Choice } from '../ui/choice.js';
import { Empty, ShowMore, Waiting } from '../ui/states.js';
import { Moment } from '../ui/time.js';
import { Badge } from '../ui/tone.js';

const KINDS = [
  ['', 'Reads and refusals'],
  ['read', 'Reads'],
  ['refusal', 'Refusals'],
] as const;

export function LogPage(): ReactNode {
  const [search, setSearch] = useSearchParams();
  const kind = KINDS.find(([each]) => each === search.get('kind'))?.[0] ?? '';
  const query = usePaged<LogRecord>('log', { kind });
  return (
    <div className="page">
      <header className="page-header">
        <div>
          <h1>Log</h1>
          <p>What agents read and what they were refused, newest first. It holds no rows.</p>
        </div>
        <div className="page-tools">
          <Choice
            label="Kind"
            value={kind}
            options={KINDS}
            onChoose={(chosen) => setSearch(chosen ? { kind: chosen } : {}, { replace: true })}
          />
          <button type="button" className="button" onClick={() => query.refetch()}>
            Refresh
          </button>
        </div>
      </header>
      {!query.data && <Waiting query={query} what="the log" />}
      {query.data?.length === 0 && <Empty icon={ScrollText} title="Nothing has been recorded yet" />}
      <ul className="rows" aria-label="Records">
        {query.data?.map((record) => (
          <LogRow key={record.seq} record={record} />
        ))}
      </ul>
      <ShowMore query={query} />
    </div>
  );
}

function LogRow({ record: { kind, at, principal, detail } }: { record: LogRecord }): ReactNode {
  const { tool, sql, schema, table, rowCount, code } = detail;
  const subject = sql ?? [schema, table].filter(Boolean).join('.');
  const result = typeof rowCount === 'number' ? counted(rowCount, 'row') : (code ?? '');
  const roles = Array.isArray(detail.roles) && `as ${detail.roles.join(', ')}`;
  const isBlocked = detail.kind === 'blocked';
  return (
    <li className="log-row">
      <span>
        {kind === 'read' ? (
          <Badge tone="neutral">Read</Badge>
        ) : (
          <Badge tone={isBlocked ? 'caution' : 'bad'}>{isBlocked ? 'Blocked' : 'Error'}</Badge>
        )}
      </span>
      <span>
        <strong>
          <Text>{principal ?? 'An unnamed agent'}</Text>
        </strong>{' '}
        <span className="muted">
          <Text>{[roles, tool, result].filter(Boolean).join(' · ')}</Text>
        </span>
      </span>
      <Moment at={at} />
      {subject && (
        <pre>
          <Text>{`${subject}${detail.sqlLength ? '… (cut)' : ''}`}</Text>
        </pre>
      )}
    </li>
  );
}
