import { Compass } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link, Redirect, useLocation, useSearchParams } from 'wouter';
import { useLiveUpdates } from '../api/live.js';
import { ReviewerContext, useSession } from '../api/session.js';
import type { WhoAmI } from '../api/types.js';
import { ContractPage } from '../contract/contract-page.js';
import { ActButton } from '../decide/act-button.js';
import { EntriesPage } from '../list/entries-page.js';
import { LogPage } from '../log/log-page.js';
import { Notices } from '../notices/notices.js';
import { SummaryPage } from '../summary/summary-page.js';
import { Text } from '../text/text.js';
import { Empty, Waiting } from '../ui/states.js';
import { Notice } from '../ui/tone.js';
import { CrashNet } from './crash-net.js';
import { SignIn } from './sign-in.js';
import { useSignInLink } from './sign-in-link.js';
import { TopBar } from './top-bar.js';

export function App(): ReactNode {
  const link = useSignInLink();
  const session = useSession();
  if (link.isPending || session.data === undefined)
    return (
      <main>
        <Waiting query={session} what="the inbox" />
      </main>
    );
  if (!session.data) return <SignIn linkError={link.error} onAttempt={link.reset} />;
  return (
    <ReviewerContext value={session.data}>
      <Inbox key={`${session.data.tenant}/${session.data.name}`} reviewer={session.data}>
        {link.error && <UsedLink error={link.error} name={session.data.name} onDismiss={link.reset} />}
      </Inbox>
    </ReviewerContext>
  );
}

/** An entry belongs to the list from which it was opened. */
function useSection(): string {
  const [path] = useLocation();
  const [search] = useSearchParams();
  if (!path.startsWith('/entries/')) return path;
  return search.get('in') === 'history' ? '/history' : '/';
}

/** The link may have been for someone else, so it matters whose session this still is. */
function UsedLink(props: { error: Error; name: string; onDismiss(): void }): ReactNode {
  return (
    <div className="notices">
      <Notice tone="info" title={<Text>{`You are still signed in as ${props.name}`}</Text>} role="status">
        <p>
          <Text>{props.error.message}</Text>
        </p>
        <ActButton onAct={props.onDismiss}>Dismiss</ActButton>
      </Notice>
    </div>
  );
}

function Inbox({ reviewer, children }: { reviewer: WhoAmI; children: ReactNode }): ReactNode {
  const connection = useLiveUpdates();
  const section = useSection();
  return (
    <div className="inbox" data-connection={connection}>
      <TopBar reviewer={reviewer} section={section} />
      <div>
        {children}
        <Notices reviewer={reviewer} />
      </div>
      <main>
        <CrashNet key={section}>
          <Section path={section} />
        </CrashNet>
        {connection === 'lost' && (
          <div className="connection">
            <Notice tone="caution" title="Connection lost. Reconnecting…" role="alert" />
          </div>
        )}
      </main>
    </div>
  );
}

function Section({ path }: { path: string }): ReactNode {
  if (path === '/' || path === '/history') return <EntriesPage key={path} isHistory={path === '/history'} />;
  if (path === '/log') return <LogPage />;
  if (path === '/summary') return <SummaryPage />;
  if (path === '/contract') return <ContractPage />;
  if (path === '/sign-in') return <Redirect to="/" replace />;
  return (
    <Empty icon={Compass} title="There is no such page">
      <Link href="/">Go to the queue</Link>
    </Empty>
  );
}
