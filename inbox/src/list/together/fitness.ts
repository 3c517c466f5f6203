import { useQueries } from '@tanstack/react-query';
import { pathOf } from '../../api/entries.js';
import { get } from '../../api/request.js';
import type { Act, Now, ReviewView } from '../../api/types.js';

export const may = ({ actions }: ReviewView, act: Act): boolean =>
  actions.some((each) => each.act === act && each.denied === null);

/** Null if a summary shows all that approving the entry needs. */
function whyNotWithOthers(view: ReviewView, now: Now | undefined): string | null {
  if (!may(view, 'approve'))
    return view.actions.find(({ act }) => act === 'approve')?.denied ?? 'It cannot be approved.';
  if (view.alerts.length > 0) return 'To approve it all the same, open its card.';
  if (view.isSet) return 'A change set is approved on its own card, which shows its rows.';
  return now?.staleCount ? 'Its row has changed or gone since it was proposed. Open its card.' : null;
}

export interface Fitness {
  readonly view: ReviewView;
  readonly obstacle: string | null;
  /** How many other entries wait for the same row. */
  readonly others: number;
}

/** Each row is compared with the database once, so that what Approve covers holds still. */
export function useFitness(views: readonly ReviewView[]): { members: Fitness[]; isKnown: boolean } {
  const isAsked = (view: ReviewView): boolean => view.steps.length > 0 && !view.isSet;
  const answers = useQueries({
    queries: views.map((view) => ({
      queryKey: ['now-together', view.entryId],
      queryFn: () => get<Now>(`${pathOf(view.entryId)}/now`),
      enabled: isAsked(view),
      staleTime: Number.POSITIVE_INFINITY,
      gcTime: 0,
    })),
  });
  return {
    members: views.map((view, place) => {
      const now = answers[place]?.data;
      return { view, obstacle: whyNotWithOthers(view, now), others: now?.otherCount ?? 0 };
    }),
    isKnown: views.every((view, place) => !isAsked(view) || answers[place]?.isFetched),
  };
}
