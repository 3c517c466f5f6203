import { keepPreviousData, type UseQueryResult, useQuery } from '@tanstack/react-query';
import { get } from './request.js';
import type { ContractSummary } from './types.js';

/** With a `metric`, the graph is the part nearest to it. With a `role`, the terms are that role's. */
export function useContract(outlook = { metric: '', role: '' }): UseQueryResult<ContractSummary> {
  return useQuery({
    queryKey: ['contract', outlook],
    queryFn: () => get<ContractSummary>('contract', outlook),
    placeholderData: keepPreviousData,
    // A change of the database's schema can open or close a table.
    staleTime: 60_000,
  });
}
