import type { Logger } from 'pino';
import type { Clock } from '../common/clock.js';
import type { LiveGateway } from '../gateway/live-gateway.js';
import type { Runtime } from '../gateway/runtime.js';
import type { Authenticate } from '../identity/authenticate.js';
import type { IssuerSignIn } from '../identity/issuer-sign-in.js';
import type { OidcOptions } from '../identity/oidc-options.js';
import type { Storage } from '../stores/storage.js';
import type { SemanticLayer } from '../tools/semantic/semantic-layer.js';
import type { Writes } from '../writes/open-writes.js';
import type { Reviews } from '../writes/review/reviews.js';
import type { LiveEventHub } from './api/live-events.js';
import type { RateLimits } from './http/rate-limits.js';
import type { ServerLimits } from './limits.js';
import type { Health } from './monitor/health.js';
import type { Metrics } from './monitor/metrics.js';

export interface Shown extends Partial<Pick<Runtime, 'reader' | 'settings'>> {
  readonly layer: Pick<SemanticLayer, 'contract' | 'model'>;
  readonly digest: string;
  /** With it, a card is compared with the database, and a stale entry can be filed again. */
  readonly writes?: Pick<Writes, 'staleRows' | 'refile'> | null;
}

export interface ServerOptions {
  readonly storage: Storage;
  readonly clock: Clock;
  readonly log: Logger;
  readonly limits: ServerLimits;
  /** The contract to show, as it is now. An inbox needs only a Docket. */
  readonly shown?: (() => Shown) | undefined;
  /** With it, the server answers MCP and says so in its discovery documents. */
  readonly gateway?: LiveGateway;
  /** The origin at which people and agents reach the server, if that is not where it listens. */
  readonly publicUrl?: string | undefined;
  /** Other names that a request's `Host` may give. */
  readonly allowHost?: readonly string[] | undefined;
  readonly oidc?: OidcOptions | undefined;
  readonly publishContract?: boolean | undefined;
  /** What a scraper sends to `/metrics`. With none, nothing is counted. */
  readonly metricsToken?: string | undefined;
  /** Each request gets a span. */
  readonly traced?: boolean | undefined;
}

/** What every handler of one server shares. */
export interface Site extends ServerOptions {
  /** The one that links name. */
  readonly origin: string;
  readonly authenticate: Authenticate;
  readonly issuerSignIn: IssuerSignIn | null;
  readonly health: Health;
  readonly metrics: Metrics | null;
  readonly reviews: Reviews;
  readonly events: LiveEventHub;
  readonly rates: RateLimits;
}
