import { useMutation, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { SIGN_IN_KEY } from '../api/query-client.js';
import { get } from '../api/request.js';
import { signIn } from '../api/session.js';
import type { SignInWays } from '../api/types.js';
import { Text } from '../text/text.js';
import { useStore } from '../ui/store.js';
import { Notice } from '../ui/tone.js';
import { IssuerPanel } from './issuer-panel.js';
import mark from './mark.svg';
import { whySignedOut } from './session-end.js';
import { useRememberedEntry } from './sign-in-link.js';

export function SignIn({ linkError, onAttempt }: { linkError: Error | null; onAttempt(): void }): ReactNode {
  const [token, setToken] = useState('');
  const attempt = useMutation({ mutationKey: SIGN_IN_KEY, mutationFn: signIn, onMutate: onAttempt });
  const ending = useStore(whySignedOut);
  const wantsEntry = useRememberedEntry();
  const { data: ways } = useQuery({ queryKey: SIGN_IN_KEY, queryFn: () => get<SignInWays>('sign-in') });
  const error = attempt.error ?? linkError;
  return (
    <main className="sign-in">
      <title>Sign in · Countersign</title>
      <img src={mark} alt="" width={40} height={40} />
      <h1>{wantsEntry ? 'Sign in to review this write' : 'Sign in to Countersign'}</h1>
      {wantsEntry && !linkError && !ending && (
        <p>An agent's link signs no one in. Once you have signed in, the write opens here.</p>
      )}
      {ending && !error && <Notice tone="info" title={ending} role="status" />}
      {error && <Notice tone="bad" title={<Text>{error.message}</Text>} role="alert" />}
      {ways?.issuer && (
        <IssuerPanel issuer={ways.issuer} origin={ways.origin} wasRefused={linkError !== null} />
      )}
      <section className="panel">
        <h2>With a one-time link</h2>
        <p>
          Run this in the contract's folder, or ask whoever runs the gateway to. Open the link that it prints.
        </p>
        <pre>countersign inbox</pre>
      </section>
      <form
        className="panel"
        onSubmit={(event) => {
          event.preventDefault();
          attempt.mutate({ token: token.trim() });
        }}
      >
        <h2>With a token</h2>
        <label className="field">
          Reviewer's token
          <input
            type="password"
            autoComplete="current-password"
            required
            value={token}
            onChange={({ target }) => setToken(target.value)}
          />
        </label>
        <button
          type="submit"
          className="button"
          data-look={ways?.issuer ? undefined : 'primary'}
          disabled={attempt.isPending}
        >
          Sign in
        </button>
      </form>
    </main>
  );
}
