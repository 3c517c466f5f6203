import { Clock } from 'lucide-react';
import { type ReactNode, useSyncExternalStore } from 'react';
import { msUntil } from '../api/clock.js';
import { roughDuration } from '../text/words.js';

const SOON_MS = 5 * 60_000;
const MOMENT = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

function everySecond(notify: () => void): () => void {
  const timer = setInterval(notify, 1000);
  return () => clearInterval(timer);
}

export function TimeLeft({ until }: { until: string }): ReactNode {
  const seconds = useSyncExternalStore(everySecond, () => Math.floor(msUntil(until) / 1000));
  const ms = seconds * 1000;
  return (
    <time className="time-left" data-soon={ms < SOON_MS} dateTime={until} title={`Expires at ${until}`}>
      <Clock />
      {ms > 0 ? `${roughDuration(ms)} left` : 'Time is up'}
    </time>
  );
}

export function Moment({ at }: { at: string }): ReactNode {
  return (
    <time dateTime={at} title={at}>
      {MOMENT.format(new Date(at))}
    </time>
  );
}
