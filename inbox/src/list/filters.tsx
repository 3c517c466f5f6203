import { CalendarDays } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useContract } from '../api/contract.js';
import type { ReviewView } from '../api/types.js';
import { titleOf } from '../text/words.js';
import { type Filtering, instantOf, useAddress } from '../ui/address.js';
import { Choice } from '../ui/choice.js';
import { distinct, FilterField } from '../ui/filter-field.js';

const NAMES = ['search', 'outcome', 'write', 'proposer', 'from', 'to', 'order'] as const;
type Filters = Filtering<(typeof NAMES)[number]>;

const OUTCOMES = [
  ['', 'All outcomes'],
  ['applied', 'Applied'],
  ['undone', 'Undone'],
  ['failed', 'Failed'],
  ['unexecuted', 'Not yet run'],
  ['rejected', 'Rejected'],
  ['withdrawn', 'Withdrawn'],
  ['expired', 'Expired'],
] as const;

const ORDERS = [
  ['', 'Oldest first'],
  ['newest', 'Newest first'],
] as const;

export const useFilters = (): Filters => useAddress(NAMES);

/** The parameters of `GET /api/entries`. */
export function queryOf(
  { outcome, order, from, to, ...words }: Filters['values'],
  isHistory: boolean,
): Record<string, string> {
  return {
    ...words,
    from: instantOf(from, 'start'),
    before: instantOf(to, 'end'),
    ...(isHistory ? { outcome: outcome || 'settled', order: 'newest' } : { status: 'pending', order }),
  };
}

export function FilterBar(props: { isHistory: boolean; entries: readonly ReviewView[] }): ReactNode {
  const { isHistory, entries } = props;
  const { values, bind } = useFilters();
  const declared = useContract().data?.writes.items.map(({ name }) => name) ?? [];
  const writes = distinct([...declared, ...entries.map(({ write }) => write), values.write]);
  const [wantsDates, setWantsDates] = useState(false);
  const hasDates = Boolean(values.from || values.to);
  return (
    <search className="filters">
      <FilterField label="Search" placeholder="Search names, keys and values" {...bind('search')} />
      <Choice
        label="Write"
        {...bind('write')}
        options={[['', 'All writes'], ...writes.map((name) => [name, titleOf(name)] as const)]}
      />
      {isHistory ? (
        <Choice label="Outcome" {...bind('outcome')} options={OUTCOMES} />
      ) : (
        <Choice label="Order" {...bind('order')} options={ORDERS} />
      )}
      <div className="filter-pair">
        <FilterField
          label="Proposer"
          placeholder="Proposed by (exact name)"
          known={entries.map(({ proposer }) => proposer)}
          {...bind('proposer')}
        />
        <button
          type="button"
          className="button"
          aria-expanded={wantsDates || hasDates}
          onClick={() => {
            setWantsDates(!(wantsDates || hasDates));
            for (const name of hasDates ? (['from', 'to'] as const) : []) bind(name).onChoose('');
          }}
        >
          <CalendarDays />
          {hasDates ? 'Any date' : 'Dates'}
        </button>
      </div>
      {(wantsDates || hasDates) && (
        <div className="filter-pair" onFocusCapture={() => setWantsDates(true)}>
          <FilterField label="Filed from" type="date" {...bind('from')} />
          <FilterField label="Filed until" type="date" {...bind('to')} />
        </div>
      )}
    </search>
  );
}
