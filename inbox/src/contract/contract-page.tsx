import { FileX } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useContract } from '../api/contract.js';
import { isRefusal } from '../api/request.js';
import type { Bounded, ContractSummary } from '../api/types.js';
import { Text } from '../text/text.js';
import { useAddress } from '../ui/address.js';
import { Choice } from '../ui/choice.js';
import { Empty, RefreshFailure, Waiting } from '../ui/states.js';
import { Notice } from '../ui/tone.js';
import { DomainItem, MetricItem, RuleItem, TableItem } from './items.js';
import { MetricGraph } from './metric-graph.js';
import { WriteItem } from './write-item.js';

export function ContractPage(): ReactNode {
  const { values, bind } = useAddress(['metric', 'role']);
  const query = useContract(values);
  if (!query.data && !isRefusal(query.error, 404) && !isRefusal(query.error, 400))
    return <Waiting query={query} what="the contract" />;
  if (!query.data)
    return (
      <Empty icon={FileX} title="No contract to show">
        <p>
          <Text>{query.error?.message ?? ''}</Text>
        </p>
        {values.role && <Link href="/contract">Show it for all agents</Link>}
      </Empty>
    );
  const contract = query.data;
  return (
    <div className="page" aria-busy={query.isPlaceholderData}>
      <Heading contract={contract} role={bind('role')} />
      <RefreshFailure query={query} what="The contract" />
      {!contract.isCompiled && (
        <Notice tone="caution" title="This inbox cannot reach the database">
          <p>
            What an agent may read depends on the database's tables, keys and views, so it is not shown here.
          </p>
        </Notice>
      )}
      <Listing title="Writes" list={contract.writes} Item={WriteItem} />
      <Listing title="Rules" list={contract.rules} Item={RuleItem} />
      <Listing title="Tables" list={contract.tables} Item={TableItem} />
      {contract.edges.total > 0 && (
        <MetricGraph contract={contract} chosen={values.metric} onChoose={bind('metric').onChoose} />
      )}
      <Listing title="Metrics" list={contract.metrics} Item={MetricItem} />
      <Listing title="Domains" list={contract.domains} Item={DomainItem} />
    </div>
  );
}

interface HeadingProps {
  readonly contract: ContractSummary;
  readonly role: { value: string; onChoose(value: string): void };
}

function Heading({ contract: { name, version, digest, roles }, role }: HeadingProps): ReactNode {
  return (
    <header className="page-header">
      <div>
        <h1>
          <Text>{name}</Text>
        </h1>
        <p>What agents may read, what the numbers mean, and which writes they may propose.</p>
        <small>
          Version <Text>{version}</Text> · <code>{digest}</code>
        </small>
      </div>
      {roles.length > 0 && (
        <div className="filter-field">
          <span aria-hidden>View as</span>
          <Choice
            label="View as"
            options={[['', 'All agents'], ...roles.map((each) => [each, `The role ${each}`] as const)]}
            {...role}
          />
        </div>
      )}
    </header>
  );
}

interface ListingProps<Item> {
  readonly title: string;
  readonly list: Bounded<Item>;
  readonly Item: (props: { item: Item }) => ReactNode;
}

function Listing<Item extends { name: string }>({ title, list, Item }: ListingProps<Item>): ReactNode {
  const { items, total } = list;
  if (total === 0) return null;
  return (
    <section>
      <h2>
        {title}{' '}
        <span className="muted">{items.length < total ? `first ${items.length} of ${total}` : total}</span>
      </h2>
      <ul className="rows">
        {items.map((item) => (
          <li key={item.name} className="contract-row">
            <h3>
              <Text>{item.name}</Text>
            </h3>
            <div>
              <Item item={item} />
            </div>
          </li>
        ))}
      </ul>
    </section>
  );
}
