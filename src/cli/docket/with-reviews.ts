import type { Storage } from '../../stores/storage.js';
import { ReviewError } from '../../writes/review/review-error.js';
import { createReviews, type Reviewer, type Reviews, type Viewer } from '../../writes/review/reviews.js';
import { BLOCKED_OR_FAILED } from '../exit-status.js';
import { type DocketFlags, withDocket } from '../open-docket.js';
import { printable } from '../terminal.js';

export interface ReviewFlags extends DocketFlags {
  readonly token?: string;
  readonly tenant?: string;
  readonly json?: boolean;
}

/** What a command prints, with `--json` and without. */
export interface Printed {
  readonly json: unknown;
  readonly text: string;
}

async function identify({ tokens }: Storage, token = ''): Promise<Reviewer> {
  const identity = await tokens.identify(token.trim());
  if (identity) return identity;
  throw new ReviewError(
    'decision-unauthorized',
    'This Docket has no such token, or it has expired or been revoked. Make one with "countersign token create --reviewer NAME".',
  );
}

async function run(flags: ReviewFlags, work: (storage: Storage) => Promise<Printed>): Promise<void> {
  try {
    const { json, text } = await withDocket(flags, { create: false }, work);
    console.log(flags.json ? JSON.stringify(json) : text);
  } catch (error) {
    if (!(error instanceof ReviewError)) throw error;
    const { code, message } = error;
    if (flags.json) console.log(JSON.stringify({ error: { code, message } }));
    else console.error(printable(`countersign: ${message} (${code})`));
    process.exitCode = BLOCKED_OR_FAILED;
  }
}

/** Looking needs no token: whoever can open the Docket can read it anyway. */
export function asViewer(
  flags: ReviewFlags,
  work: (reviews: Reviews, viewer: Viewer, storage: Storage) => Promise<Printed>,
): Promise<void> {
  return run(flags, async (storage) => {
    const operator = { role: 'operator', tenant: flags.tenant ?? 'default' } as const;
    return work(
      createReviews({ storage }),
      flags.token === undefined ? operator : await identify(storage, flags.token),
      storage,
    );
  });
}

export function asReviewer(
  flags: ReviewFlags,
  work: (reviews: Reviews, reviewer: Reviewer, storage: Storage) => Promise<Printed>,
): Promise<void> {
  return run(flags, async (storage) => {
    const reviewer = await identify(storage, flags.token);
    if (flags.tenant !== undefined && flags.tenant !== reviewer.tenant)
      throw new ReviewError(
        'decision-unauthorized',
        `This token is for the tenant "${reviewer.tenant}", not "${flags.tenant}".`,
      );
    return work(createReviews({ storage }), reviewer, storage);
  });
}
