import type { ReactNode } from 'react';
import type { JsonObject, LogRecord } from '../api/types.js';
import { Text } from '../text/text.js';
import { counted } from '../text/words.js';
import { Moment } from '../ui/time.js';
import { Badge } from '../ui/tone.js';

const LEADS: Readonly<Record<string, string>> = { warn: 'Warning', log: 'Noted' };

/** The refusal itself, and whatever else the rules found. */
function causesOf(detail: JsonObject): { lead: string; message: string }[] {
  const findings = Array.isArray(detail.findings) ? (detail.findings as JsonObject[]) : [];
  const causes = [...(detail.code ? [detail] : []), ...findings].map(({ enforcement, rule, message }) => {
    const lead = LEADS[String(enforcement)];
    return {
      lead: rule ? `${lead ? `${lead} by rule` : 'Rule'} ${rule}` : (lead ?? ''),
      message: String(message ?? ''),
    };
  });
  return [...new Map(causes.map((cause) => [cause.lead + cause.message, cause])).values()];
}

export function LogRow({ record: { kind, at, principal, detail } }: { record: LogRecord }): ReactNode {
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
      {causesOf(detail).map(({ lead, message }) => (
        <p key={lead + message}>
          {lead && (
            <strong>
              <Text>{`${lead}: `}</Text>
            </strong>
          )}
          <Text>{message}</Text>
        </p>
      ))}
      {subject && (
        <pre>
          <Text>{`${subject}${detail.sqlLength ? '… (cut)' : ''}`}</Text>
        </pre>
      )}
    </li>
  );
}
