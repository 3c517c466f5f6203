import {
  keepPreviousData,
  queryOptions,
  type UseQueryResult,
  useQueries,
  useQuery,
} from '@tanstack/react-query';
import { searchOf } from '../shell/paths.js';
import { pathOf } from './entries.js';
import { get } from './request.js';
import type { ReviewView, RowsPage, RowsQuery, StepView } from './types.js';

export const PAGE_SIZE = 25;

const parametersOf = ({ name }: StepView, query: RowsQuery): Record<string, string> => ({
  step: name ?? '',
  search: query.search ?? '',
  only: query.only ?? '',
  rows: query.rows?.join(',') ?? '',
  offset: query.offset ? String(query.offset) : '',
  limit: String(query.limit ?? PAGE_SIZE),
});

export const readRows = ({ entryId }: ReviewView, step: StepView, query: RowsQuery): Promise<RowsPage> =>
  get(`${pathOf(entryId)}/rows`, parametersOf(step, query));

export const csvPath = ({ entryId }: ReviewView, { name }: StepView): string =>
  `/api/${pathOf(entryId)}/rows.csv${searchOf({ step: name ?? '' })}`;

const rowsOptions = (view: ReviewView, step: StepView, query: RowsQuery) =>
  queryOptions({
    // Rows change only when the entry does.
    queryKey: ['rows', view.entryId, view.hash, view.status, view.execution, parametersOf(step, query)],
    queryFn: () => readRows(view, step, query),
    enabled: step.many !== null && query.rows?.length !== 0,
    staleTime: Number.POSITIVE_INFINITY,
    gcTime: 0,
  });

export function useRows(view: ReviewView, step: StepView, query: RowsQuery): UseQueryResult<RowsPage> {
  return useQuery({ ...rowsOptions(view, step, query), placeholderData: keepPreviousData });
}

/** Whether the first rows of each step have come. */
export function useHasRows(view: ReviewView): boolean {
  const queries = view.steps.filter(({ many }) => many).map((step) => rowsOptions(view, step, {}));
  return useQueries({ queries }).every(({ data }) => data !== undefined);
}
