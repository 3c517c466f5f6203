import { z } from 'zod';
import { messageOf, SetupError } from '../common/setup-error.js';

export const ISSUER_PATIENCE_MS = 10_000;

const discoveryDocument = z.looseObject({ issuer: z.string(), jwks_uri: z.string() });

/** What an OIDC issuer says of itself. */
export async function discover(issuer: string): Promise<z.output<typeof discoveryDocument>> {
  const url = `${issuer.replace(/\/$/, '')}/.well-known/openid-configuration`;
  try {
    const response = await fetch(url, { signal: AbortSignal.timeout(ISSUER_PATIENCE_MS), redirect: 'error' });
    if (!response.ok) throw new Error(`it answered ${response.status}`);
    const { data } = discoveryDocument.safeParse(await response.json());
    if (!data) throw new Error('it lacks "issuer" or "jwks_uri"');
    if (data.issuer !== issuer) throw new Error(`it names the issuer "${data.issuer}", not "${issuer}"`);
    return data;
  } catch (error) {
    throw new SetupError(
      `Cannot use the OIDC discovery document ${url}: ${messageOf((error as Error).cause ?? error)}.`,
    );
  }
}
