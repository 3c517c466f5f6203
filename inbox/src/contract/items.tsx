import type { ReactNode } from 'react';
import type { MetricSummary, RuleSummary, TableSummary } from '../api/types.js';
import { Text } from '../text/text.js';
import { Line, Terms } from './terms.js';

export function RuleItem({ item: { description, checks, binds } }: { item: RuleSummary }): ReactNode {
  return (
    <>
      <Line of={[description]} />
      <Line of={checks.length > 0 ? checks : ['Guidance for the agent. Nothing checks it.']} />
      <Terms of={binds} />
    </>
  );
}

export function TableItem({ item }: { item: TableSummary }): ReactNode {
  return (
    <>
      <Line of={[item.description]} />
      <Terms of={item.access} />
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
