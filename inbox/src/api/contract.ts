import { keepPreviousData, type UseQueryResult, useQuery } from '@tanstack/react-query';
import { get } from './request.js';
import type { ContractSummary } from './types.js';

/** With a `metric`, the graph is the part nearest to it. */
export function useContract(metric = ''): UseQueryResult<ContractSummary> {
  return useQuery({
    queryKey: ['contract', metric],
    queryFn: () => get<ContractSummary>('contract', { metric }),
    placeholderData: keepPreviousData,
    staleTime: Number.POSITIVE_INFINITY,
  });
}
