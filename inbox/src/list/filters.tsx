import { type ReactNode, useEffect, useState } from 'react';
import { useSearchParams } from 'wouter';
import { useContract } from '../api/contract.js';
import type { ReviewView } from '../api/types.js';
import { titleOf } from '../text/words.js';
import { Choice } from '../ui/choice.js';

export type Filters = Readonly<Record<'status' | 'write' | 'proposer' | 'order', string>>;

export const OUTCOMES = ['approved', 'rejected', 'withdrawn', 'expired'];

/** They live in the address, so that a filtered list can be bookmarked. Empty means unset. */
export function useFilters(): Filters {
  const [search] = useSearchParams();
  const read = (name: keyof Filters): string => search.get(name) ?? '';
  return { status: read('status'), write: read('write'), proposer: read('proposer'), order: read('order') };
}

const distinct = (names: readonly (string | null)[]): string[] =>
  [...new Set(names.flatMap((name) => name || []))].sort();

export function FilterBar(props: { isHistory: boolean; entries: readonly ReviewView[] }): ReactNode {
  const { isHistory, entries } = props;
  const filters = useFilters();
  const [, setSearch] = useSearchParams();
  const declared = useContract().data?.writes.items.map(({ name }) => name) ?? [];
  const writes = distinct([...declared, ...entries.map(({ write }) => write), filters.write]);
  const proposers = distinct(entries.map(({ proposer }) => proposer));
  const set = (name: keyof Filters, value: string): void =>
    setSearch(
      (search) => {
        if (value) search.set(name, value);
        else search.delete(name);
        return search;
      },
      { replace: true },
    );
  const bind = (name: keyof Filters): { value: string; onChoose(value: string): void } => ({
    value: filters[name],
    onChoose: (value) => set(name, value),
  });
  return (
    <search className="filters">
      <Choice
        label="Write"
        {...bind('write')}
        options={[['', 'All writes'], ...writes.map((name) => [name, titleOf(name)] as const)]}
      />
      {isHistory ? (
        <Choice
          label="Outcome"
          {...bind('status')}
          options={[['', 'All outcomes'], ...OUTCOMES.map((name) => [name, titleOf(name)] as const)]}
        />
      ) : (
        <Choice
          label="Order"
          {...bind('order')}
          options={[
            ['', 'Oldest first'],
            ['newest', 'Newest first'],
          ]}
        />
      )}
      <ProposerFilter known={proposers} {...bind('proposer')} />
    </search>
  );
}

/** Free text, since a proposer need not be on the pages that have loaded. */
function ProposerFilter(props: { known: string[]; value: string; onChoose(value: string): void }): ReactNode {
  const { known, value, onChoose } = props;
  const [typed, setTyped] = useState(value);
  useEffect(() => setTyped(value), [value]);
  return (
    <>
      <input
        type="search"
        aria-label="Proposer"
        placeholder="Proposed by (exact name)"
        list="proposers"
        value={typed}
        onKeyDown={({ key }) => key === 'Enter' && onChoose(typed.trim())}
        onChange={({ target }) => {
          setTyped(target.value);
          if (target.value === '' || known.includes(target.value)) onChoose(target.value);
        }}
      />
      <datalist id="proposers">
        {known.map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </>
  );
}
