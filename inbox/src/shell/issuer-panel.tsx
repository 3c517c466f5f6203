import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { SIGN_IN_KEY } from '../api/query-client.js';
import { Text } from '../text/text.js';
import { Notice } from '../ui/tone.js';
import { leaveForIssuer } from './issuer.js';
import { hasSignedOut } from './session-end.js';

export function IssuerPanel(props: { issuer: string; origin: string; wasRefused: boolean }): ReactNode {
  const { issuer, origin, wasRefused } = props;
  const trip = useMutation({ mutationKey: SIGN_IN_KEY, mutationFn: leaveForIssuer });
  return (
    <section className="panel">
      <h2>With your company account</h2>
      {trip.error && <Notice tone="bad" title={<Text>{trip.error.message}</Text>} role="alert" />}
      {origin === location.origin ? (
        <button
          type="button"
          className="button"
          data-look="primary"
          disabled={trip.isPending}
          // Otherwise the issuer would let the same person straight back in.
          onClick={() => trip.mutate(wasRefused || hasSignedOut())}
        >
          Sign in at {new URL(issuer).host}
        </button>
      ) : (
        <p>
          That works only at this inbox's own address,{' '}
          <a href={origin + location.pathname + location.search}>{origin}</a>.
        </p>
      )}
    </section>
  );
}
