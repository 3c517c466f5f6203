import type { Contract } from '../contract/contract.js';
import { createReviews, type Reviews } from '../writes/review/reviews.js';
import type { GatewayOptions } from './gateway-options.js';
import { openSession } from './open-session.js';
import { openRuntime } from './runtime.js';
import type { Session, SessionOptions } from './session.js';

/** One contract on one database. Open one for the life of the process. */
export interface Gateway {
  readonly contract: Contract;
  /** `sha256:…`, as the audit log records it. */
  readonly digest: string;
  /** What loaded but probably does not do what its author meant. Show them to the operator. */
  readonly warnings: readonly string[];
  /** The reviewer's side, for a review page of your own. You vouch for who the reviewer is. Never give it to a model. */
  readonly reviews: Pick<Reviews, 'list' | 'count' | 'get' | 'decide' | 'withdraw' | 'resubmit' | 'undo'>;
  /** It throws a `CallerError` if the roles or attributes do not fit the contract. */
  session(options?: SessionOptions): Session;
  /** Stops the executor and the sweeper, stores the rest of the audit log, and closes every connection. */
  close(): Promise<void>;
}

/**
 * Loads the contract, connects, and starts the executor of approved writes.
 * It rejects with a `SetupError` that names the cause and the remedy.
 *
 * @example
 * const gateway = await openGateway({ contract: 'contract.yml', db: 'sqlite:shop.db' });
 * const { tools, prompt } = gateway.session({ principal: 'support' });
 */
export async function openGateway(options: GatewayOptions): Promise<Gateway> {
  const runtime = await openRuntime(options);
  const { contract, digest, warnings, close } = runtime;
  return {
    contract,
    digest,
    warnings,
    reviews: createReviews(runtime),
    session: (caller) =>
      openSession(runtime, { ...caller, budgetEveryTool: caller?.budgetEveryTool ?? true }),
    close,
  };
}
