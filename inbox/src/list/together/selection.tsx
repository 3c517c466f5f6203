import { type ReactNode, useState } from 'react';
import { useLocation, useSearchParams } from 'wouter';
import type { ReviewView } from '../../api/types.js';
import { ActButton } from '../../decide/act-button.js';

/** A page of the list, which is as much as a person will read through. */
const MOST_SELECTED = 50;

export interface Selection {
  /** Those that are ticked and still listed. */
  readonly chosen: readonly ReviewView[];
  readonly listed: readonly ReviewView[];
  /** The entries that are open to be decided together, held as they were when that began. */
  readonly together: readonly ReviewView[] | null;
  isChosen(view: ReviewView): boolean;
  mayChange(view: ReviewView): boolean;
  choose(views: readonly ReviewView[]): void;
  open(): void;
}

export function useSelection(listed: readonly ReviewView[]): Selection {
  const [path, navigate] = useLocation();
  const [search] = useSearchParams();
  const [ids, setIds] = useState<ReadonlySet<string>>(new Set());
  const [held, setHeld] = useState<readonly ReviewView[] | null>(null);
  const chosen = listed.filter(({ entryId }) => ids.has(entryId));
  // In the address, so that Back and any link lead away from it.
  const together = path === '/' && search.has('together') ? held : null;
  return {
    chosen,
    listed,
    together,
    isChosen: ({ entryId }) => ids.has(entryId),
    mayChange: ({ entryId }) => !together && (ids.has(entryId) || chosen.length < MOST_SELECTED),
    choose: (views) => setIds(new Set(views.slice(0, MOST_SELECTED).map(({ entryId }) => entryId))),
    open() {
      setHeld(chosen);
      const address = new URLSearchParams(search);
      address.set('together', '1');
      navigate(`/?${address}`);
    },
  };
}

export function SelectionBar({ selection }: { selection: Selection }): ReactNode {
  const { chosen, listed, together } = selection;
  const isAll = chosen.length === Math.min(listed.length, MOST_SELECTED);
  return (
    <div className="selection-bar">
      <label>
        <input
          type="checkbox"
          className="tick"
          aria-label="Select all"
          ref={(box) => {
            if (box) box.indeterminate = chosen.length > 0 && !isAll;
          }}
          checked={isAll}
          disabled={together !== null}
          onChange={() => selection.choose(chosen.length > 0 ? [] : listed)}
        />
        <span role="status">{chosen.length > 0 ? `${chosen.length} selected` : 'Select all'}</span>
      </label>
      {chosen.length > 0 && !together && <ActButton onAct={selection.open}>Decide together</ActButton>}
    </div>
  );
}
