import { FileX } from 'lucide-react';
import type { ReactNode } from 'react';
import { useSearchParams } from 'wouter';
import { useContract } from '../api/contract.js';
import { isRefusal } from '../api/request.js';
import type { Bounded, ContractSummary } from '../api/types.js';
import { Text } from '../text/text.js';
import { Empty, Waiting } from '../ui/states.js';
import { DomainItem, MetricItem, RuleItem, TableItem, WriteItem } from './items.js';
import { MetricGraph } from './metric-graph.js';

export function ContractPage(): ReactNode {
  const [search, setSearch] = useSearchParams();
  const metric = search.get('metric') ?? '';
  const query = useContract(metric);
  if (!query.data && !isRefusal(query.error, 404)) return <Waiting query={query} what="the contract" />;
  if (!query.data)
    return (
      <Empty icon={FileX} title="No contract to show">
        <p>
          <Text>{query.error?.message ?? ''}</Text>
        </p>
      </Empty>
    );
  const contract = query.data;
  return (
    <div className="page">
      <Heading contract={contract} />
      <Listing title="Writes" list={contract.writes} Item={WriteItem} />
      <Listing title="Rules" list={contract.rules} Item={RuleItem} />
      <Listing title="Tables" list={contract.tables} Item={TableItem} />
      {contract.edges.total > 0 && (
        <MetricGraph
          contract={contract}
          chosen={metric}
          onChoose={(name) => setSearch(name ? { metric: name } : {}, { replace: true })}
        />
      )}
      <Listing title="Metrics" list={contract.metrics} Item={MetricItem} />
      <Listing title="Domains" list={contract.domains} Item={DomainItem} />
    </div>
  );
}

function Heading({ contract: { name, version, digest } }: { contract: ContractSummary }): ReactNode {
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
