import { type ReactNode, useState } from 'react';
import { useContract } from '../api/contract.js';
import type { LogRecord } from '../api/types.js';
import { type Filtering, useAddress } from '../ui/address.js';
import { Choice } from '../ui/choice.js';
import { FilterField } from '../ui/filter-field.js';
import { isWide } from '../ui/width.js';

const NAMES = ['kind', 'principal', 'tool', 'table', 'rule', 'from', 'to'] as const;

const KINDS = [
  ['', 'Reads and refusals'],
  ['read', 'Reads'],
  ['refusal', 'Refusals'],
] as const;

export const useLogFilters = (): Filtering<(typeof NAMES)[number]> => useAddress(NAMES);

export function LogFilters({ records }: { records: readonly LogRecord[] }): ReactNode {
  const { values, bind } = useLogFilters();
  // On a phone they would fill the screen.
  const [startsOpen] = useState(() => isWide() || Object.values(values).some(Boolean));
  const contract = useContract().data;
  const seen = (member: string): string[] =>
    records.flatMap(({ detail }) => detail[member]).filter((name) => typeof name === 'string');
  const declared = (list: 'tables' | 'rules'): string[] =>
    contract?.[list].items.map(({ name }) => name) ?? [];
  return (
    <details className="log-filtering" open={startsOpen}>
      <summary>Filters</summary>
      <search className="log-filters">
        <FilterField label="Agent" known={records.map(({ principal }) => principal)} {...bind('principal')} />
        <FilterField label="Tool" known={seen('tool')} {...bind('tool')} />
        <FilterField label="Table" known={[...declared('tables'), ...seen('tables')]} {...bind('table')} />
        <FilterField label="Rule or code" known={[...declared('rules'), ...seen('code')]} {...bind('rule')} />
        <FilterField label="From" type="datetime-local" {...bind('from')} />
        <FilterField label="Until" type="datetime-local" {...bind('to')} />
        <div className="filter-field">
          <span aria-hidden>Kind</span>
          <Choice label="Kind" options={KINDS} {...bind('kind')} />
        </div>
      </search>
    </details>
  );
}
