import { useRef, useState } from 'react';
import { sendAct } from '../../api/entries.js';
import { ApiError } from '../../api/request.js';
import { useReviewer } from '../../api/session.js';
import type { ReviewView } from '../../api/types.js';

export type Verdict = { readonly act: 'approve' } | { readonly act: 'reject'; readonly reason: string };

/** The entry as the decision left it, or why the decision did not count. */
export type Result = ReviewView | Error;

export interface Verdicts {
  readonly results: ReadonlyMap<string, Result>;
  readonly busy: boolean;
  send(views: readonly ReviewView[], verdict: Verdict): void;
}

const NOT_SENT = new Error('Not sent, because an earlier one went wrong.');

/** Only a refusal of this one entry says nothing of the next. */
const isOwnFault = (error: Error): boolean =>
  error instanceof ApiError &&
  [400, 403, 404, 409].includes(error.status) &&
  error.code !== 'csrf-token-invalid';

/** Sends a decision of its own for each entry, in order, with the hash that was shown. */
export function useVerdicts(): Verdicts {
  const reviewer = useReviewer();
  const [results, setResults] = useState<Verdicts['results']>(new Map());
  const [busy, setBusy] = useState(false);
  const isSending = useRef(false);
  const sendEach = async (views: readonly ReviewView[], verdict: Verdict): Promise<void> => {
    let hasStopped = false;
    for (const view of views) {
      const { hash } = view;
      const request = verdict.act === 'approve' ? { ...verdict, hash, amendments: {} } : { ...verdict, hash };
      const result: Result = hasStopped
        ? NOT_SENT
        : await sendAct(reviewer, view, request).catch((error: Error) => error);
      hasStopped ||= result instanceof Error && !isOwnFault(result);
      setResults((earlier) => new Map(earlier).set(view.entryId, result));
    }
  };
  return {
    results,
    busy,
    send(views, verdict) {
      if (isSending.current) return;
      isSending.current = true;
      setBusy(true);
      void sendEach(views, verdict).finally(() => {
        isSending.current = false;
        setBusy(false);
      });
    },
  };
}
