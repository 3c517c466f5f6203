import { useEffect, useState } from 'react';
import { setServerTime } from './clock.js';
import { refreshEntry, refreshLists } from './entries.js';
import { forgetSession, queryClient } from './query-client.js';
import { checkSession } from './session.js';
import type { LiveEvents } from './types.js';

export type Connection = 'connecting' | 'live' | 'lost';

const RETRY_MS = 3000;
const LIST_PAUSE_MS = 1000;

/** Runs `work` at once, and then at most once a pause however often it is asked for. */
function paced(work: () => Promise<void>): () => Promise<void> {
  let isRunning = false;
  let isWanted = false;
  return async () => {
    isWanted = true;
    if (isRunning) return;
    isRunning = true;
    while (isWanted) {
      isWanted = false;
      await work();
      await new Promise((resolve) => setTimeout(resolve, LIST_PAUSE_MS));
    }
    isRunning = false;
  };
}

const refreshListsSoon = paced(refreshLists);

function listen(report: (connection: Connection) => void): () => void {
  let source: EventSource | undefined;
  let retry: ReturnType<typeof setTimeout> | undefined;
  const disconnect = (): void => {
    source?.close();
    clearTimeout(retry);
  };
  const on = <Name extends keyof LiveEvents>(name: Name, handle: (data: LiveEvents[Name]) => void): void =>
    source?.addEventListener(name, ({ data }) => handle(JSON.parse(data)));
  const connect = (): void => {
    disconnect();
    // A browser allows six connections to a host, and each link from an agent opens another tab.
    if (document.hidden) return;
    source = new EventSource('/api/events');
    on('ready', ({ now }) => {
      setServerTime(now);
      report('live');
      void queryClient.cancelQueries().then(() => queryClient.invalidateQueries());
    });
    on('entry', ({ entryId }) => {
      void refreshEntry(entryId);
      void refreshListsSoon();
    });
    // The answer to that check says why.
    on('signed-out', () => void checkSession().then(forgetSession));
    // EventSource gives up for good after an error status, such as a proxy's during a restart.
    source.onerror = () => {
      disconnect();
      report('lost');
      void checkSession();
      retry = setTimeout(connect, RETRY_MS);
    };
  };
  connect();
  document.addEventListener('visibilitychange', connect);
  return () => {
    disconnect();
    document.removeEventListener('visibilitychange', connect);
  };
}

/** Keeps what is on the page fresh. */
export function useLiveUpdates(): Connection {
  const [connection, setConnection] = useState<Connection>('connecting');
  useEffect(() => listen(setConnection), []);
  return connection;
}
