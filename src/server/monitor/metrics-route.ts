import { timingSafeEqual } from 'node:crypto';
import { hashOfSecret } from '../../identity/secrets.js';
import { bearerOf, unauthenticated } from '../http/admit.js';
import type { Exchange } from '../http/context.js';
import type { Site } from '../site.js';

const isSame = (given: string, wanted: string): boolean =>
  timingSafeEqual(Buffer.from(hashOfSecret(given)), Buffer.from(hashOfSecret(wanted)));

/** The figures span tenants, so no reviewer gets them. The token is not a stored one, so that it works while the Docket is down. */
export async function serveMetrics(c: Exchange, site: Site): Promise<Response> {
  const { metrics, metricsToken } = site;
  if (metrics && metricsToken && isSame(bearerOf(c)?.trim() ?? '', metricsToken))
    return c.body(await metrics.scrape(), 200, {
      'Content-Type': 'text/plain; version=0.0.4; charset=utf-8',
    });
  throw unauthenticated(c, site, {
    message:
      'Send "Authorization: Bearer TOKEN" with the token that serve was given as COUNTERSIGN_METRICS_TOKEN.',
    reason: metrics ? 'The request does not have the metrics token.' : 'No --metrics-token is set.',
  });
}
