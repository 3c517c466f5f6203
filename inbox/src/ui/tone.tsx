import { CircleCheck, CircleX, Info, type LucideIcon, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';

/** Colour means one thing each: vouched for or done, look here, failed or destructive, in progress. */
export type Tone = 'good' | 'caution' | 'bad' | 'info' | 'neutral';

const ICONS: Record<Tone, LucideIcon> = {
  good: CircleCheck,
  caution: TriangleAlert,
  bad: CircleX,
  info: Info,
  neutral: Info,
};

export function Badge({ tone, children }: { tone: Tone; children: ReactNode }): ReactNode {
  return (
    <span className="badge" data-tone={tone}>
      {children}
    </span>
  );
}

interface NoticeProps {
  readonly tone: Tone;
  readonly title: ReactNode;
  readonly role?: 'alert' | 'status';
  readonly children?: ReactNode;
}

export function Notice({ tone, title, role, children }: NoticeProps): ReactNode {
  const Icon = ICONS[tone];
  return (
    <div className="notice" data-tone={tone} role={role}>
      <Icon />
      <div>
        <strong>{title}</strong>
        {children}
      </div>
    </div>
  );
}
