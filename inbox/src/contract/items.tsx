import type { ReactNode } from 'react';
import type { MetricSummary, RuleSummary, TableSummary, WriteSummary } from '../api/types.js';
import { Text } from '../text/text.js';
import { counted } from '../text/words.js';
import { Badge } from '../ui/tone.js';

type Sentence = string | null | false;

function Line({ of: sentences, muted }: { of: readonly Sentence[]; muted?: boolean }): ReactNode {
  const text = sentences.filter(Boolean).join(' ').trim();
  return (
    text && (
      <p className={muted ? 'muted' : undefined}>
        <Text>{text}</Text>
      </p>
    )
  );
}

const OPERATIONS = { create: 'Adds a row to', update: 'Changes a row of', delete: 'Deletes a row of' };

function fieldLabel({ name, source, requiresEvidence, required }: WriteSummary['fields'][number]): string {
  const terms = [required && 'required', source ? `from ${source}` : requiresEvidence && 'needs evidence'];
  return [name, ...terms].filter(Boolean).join(' · ');
}

export function WriteItem({ item }: { item: WriteSummary }): ReactNode {
  const { operation, table, key, fields, reviewers, reviewerRoles, approvals, expiresIn, standingOrders } =
    item;
  const deciders = [
    ...(reviewers ?? ['any reviewer']),
    ...reviewerRoles.map((role) => `any reviewer with the role ${role}`),
  ];
  const terms = [
    `${OPERATIONS[operation]} ${table}${key.length > 0 ? `, by ${key.join(' and ')}` : ''}.`,
    `Needs ${counted(approvals, 'approval')} from ${deciders.join(', ')}${expiresIn ? ` within ${expiresIn}` : ''}.`,
    standingOrders.length > 0 && `Standing Orders: ${standingOrders.join(', ')}.`,
  ];
  return (
    <>
      <Line of={[item.description]} />
      <Line of={terms} muted />
      <ul className="chips">
        {fields.map((field) => (
          <li key={field.name}>
            <Badge tone="neutral">
              <Text>{fieldLabel(field)}</Text>
            </Badge>
          </li>
        ))}
      </ul>
    </>
  );
}

const ENFORCEMENT = { block: 'Blocks a query on', warn: 'Warns of a query on', log: 'Logs a query on' };

export function RuleItem({ item }: { item: RuleSummary }): ReactNode {
  const { enforcement, table, restricted, checks } = item;
  const scope = `${ENFORCEMENT[enforcement]} ${table ?? 'any table'} that breaks it${restricted ? ', for some agents' : ''}.`;
  return (
    <>
      <Line of={[item.description]} />
      <Line
        of={checks.length > 0 ? [...checks, scope] : ['Guidance for the agent. Nothing checks it.']}
        muted
      />
    </>
  );
}

export function TableItem({ item }: { item: TableSummary }): ReactNode {
  return (
    <>
      <Line of={[item.description]} />
      <Line
        of={[
          item.restricted
            ? 'What an agent may read of it depends on the policy.'
            : 'Every agent may read all of it.',
        ]}
        muted
      />
    </>
  );
}

export function MetricItem({ item }: { item: MetricSummary }): ReactNode {
  const { description, sql, table, domains, owner } = item;
  const facts = [
    table && `From ${table}.`,
    domains.length > 0 && `In ${domains.join(', ')}.`,
    owner && `Owned by ${owner}.`,
  ];
  return (
    <>
      <Line of={[description]} />
      <Line of={facts} muted />
      {sql && (
        <pre>
          <Text>{sql.trim()}</Text>
        </pre>
      )}
    </>
  );
}

export function DomainItem({ item }: { item: { summary: string } }): ReactNode {
  return <Line of={[item.summary]} />;
}
