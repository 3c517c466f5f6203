import { z } from 'zod';
import { CredentialRefused } from '../../identity/credential-refused.js';
import type { Identity } from '../../identity/identity.js';
import type { IssuerSignIn } from '../../identity/issuer-sign-in.js';
import type { IssuerAnswer, SignInStart, SignInWays } from '../api-types.js';
import { unauthenticated } from '../http/admit.js';
import type { Exchange } from '../http/context.js';
import { HttpError } from '../http/http-error.js';
import type { Site } from '../site.js';
import { type Route, route } from './route.js';

function signInOf({ issuerSignIn }: Site): IssuerSignIn {
  if (issuerSignIn) return issuerSignIn;
  throw new HttpError(
    409,
    'no-issuer',
    'This server has no --oidc-client-id. Sign in with a link or a token.',
  );
}

/** The reviewer who has come back from the issuer. */
export async function reviewerFromIssuer(
  c: Exchange,
  site: Site,
  { answer, verifier }: IssuerAnswer,
): Promise<Identity> {
  const person = await signInOf(site)
    .finish(answer, verifier)
    .catch((error: unknown) => {
      if (!(error instanceof CredentialRefused)) throw error;
      const message = "The sign-in did not go through. Try again; the cause is in the server's log.";
      throw unauthenticated(c, site, { message, reason: error.message });
    });
  c.set('identity', person);
  if (person.role === 'reviewer') return person;
  const { claim, value } = site.oidc?.reviewer ?? {};
  c.set('reason', `The issuer gave no claim ${claim} that is, or lists, "${value}" (--oidc-reviewer).`);
  throw new HttpError(
    403,
    'wrong-role',
    `${person.name} is not a reviewer here. Ask whoever runs the gateway, or sign in as someone else.`,
  );
}

export const ISSUER_ROUTES: readonly Route[] = [
  route({
    method: 'GET',
    path: '/api/sign-in',
    access: 'public',
    operationId: 'describeSignIn',
    summary: 'The OIDC issuer at which reviewers sign in, if there is one',
    answer: 'SignInWays',
    handle: ({ site: { issuerSignIn, oidc, origin } }): SignInWays => ({
      issuer: issuerSignIn && oidc ? oidc.issuer : null,
      origin,
    }),
  }),
  route({
    method: 'POST',
    path: '/api/sign-in',
    access: 'public',
    operationId: 'beginSignIn',
    summary: 'Begin a sign-in at the issuer. Keep the verifier, and send it to signIn with the answer',
    body: z.strictObject({ afresh: z.boolean().default(false).describe('Have the issuer ask who is there') }),
    answer: 'SignInStart',
    handle: ({ site, body }): Promise<SignInStart> => signInOf(site).begin(body.afresh),
  }),
];
