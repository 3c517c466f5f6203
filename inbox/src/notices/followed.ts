// Each decision is written down before it is sent, and followed until it has worked or the reviewer has been told.
import { ApiError } from '../api/request.js';
import type { Act, ReviewView, WhoAmI } from '../api/types.js';
import { createStore, useStore } from '../ui/store.js';

const PREFIX = 'countersign.followed.';

/** It is kept in the browser, so it holds none of the entry's values. */
export interface Followed {
  /** In local storage. One each, so that two tabs never overwrite one another. */
  readonly key: string;
  readonly entryId: string;
  readonly write: string;
  readonly act: Act;
  readonly sentAt: number;
  /** Once `watched` there is nothing to tell, unless the write fails. */
  readonly state: 'sent' | 'unanswered' | 'refused' | 'watched';
  readonly cause?: string;
}

type Owner = Pick<WhoAmI, 'tenant' | 'name'>;

const prefixOf = ({ tenant, name }: Owner): string => PREFIX + JSON.stringify([tenant, name]);

function read(key: string): Followed[] {
  try {
    const stored: Followed | null = JSON.parse(localStorage.getItem(key) ?? 'null');
    return stored?.key === key ? [stored] : [];
  } catch {
    return [];
  }
}

const readAll = (): Followed[] =>
  Object.keys(localStorage)
    .filter((key) => key.startsWith(PREFIX))
    .flatMap(read)
    .sort((a, b) => a.sentAt - b.sentAt);

const all = createStore<readonly Followed[]>([]);
const reread = (): void => all.set(readAll());

export function resumeFollowing(): void {
  reread();
  window.addEventListener('storage', reread);
}

export const useFollowed = (owner: Owner): Followed[] =>
  useStore(all).filter(({ key }) => key.startsWith(prefixOf(owner)));

export function keep(followed: Followed): void {
  localStorage.setItem(followed.key, JSON.stringify(followed));
  reread();
}

export function forget({ key }: Followed): void {
  localStorage.removeItem(key);
  reread();
}

/** A request that got no answer may yet have counted, so its write is still watched. */
export function markSeen(owner: Owner, entryId: string): void {
  for (const followed of read(prefixOf(owner) + entryId)) keep({ ...followed, state: 'watched' });
}

export const mayYetFail = ({ status, execution }: ReviewView): boolean =>
  status === 'pending' || execution === 'unexecuted';

function troubleOf(error: unknown): Pick<Followed, 'state' | 'cause'> {
  if (!(error instanceof ApiError)) return { state: 'unanswered' };
  // A proxy's error says nothing of what the gateway did.
  if (error.status >= 500 || error.code === 'http') return { state: 'unanswered', cause: error.message };
  return { state: 'refused', cause: error.faults.length > 0 ? 'A correction was refused.' : error.message };
}

export async function follow(
  owner: Owner,
  { entryId, write }: ReviewView,
  act: Act,
  send: () => Promise<ReviewView>,
): Promise<ReviewView> {
  const key = prefixOf(owner) + entryId;
  const sent: Followed = { key, entryId, write, act, sentAt: Date.now(), state: 'sent' };
  keep(sent);
  const answer = await send().catch((error: unknown) => {
    keep({ ...sent, ...troubleOf(error) });
    throw error;
  });
  if (act !== 'approve') forget(sent);
  else if (answer.status === 'expired')
    keep({ ...sent, state: 'refused', cause: 'Your corrections were kept.' });
  else keep({ ...sent, state: 'watched' });
  return answer;
}
