import type { LinkRequest, SignIns } from '../identity/identity.js';

/** Opens an entry, and signs no one in. */
export const entryLink = (origin: string, entryId: string): string =>
  `${origin}/entries/${encodeURIComponent(entryId)}`;

/** The code is in the fragment, which no server, proxy or link preview is sent. */
export async function signInLink(
  signIns: SignIns,
  origin: string,
  reviewer: LinkRequest,
  entryId?: string,
): Promise<string> {
  const fragment = new URLSearchParams({ code: await signIns.createLink(reviewer) });
  if (entryId !== undefined) fragment.set('entry', entryId);
  return `${origin}/sign-in#${fragment}`;
}
