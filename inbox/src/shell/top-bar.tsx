import { useMutation } from '@tanstack/react-query';
import { Keyboard, LogOut, type LucideIcon, SunMoon } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { usePendingCount } from '../api/entries.js';
import { signOut } from '../api/session.js';
import type { WhoAmI } from '../api/types.js';
import { Text } from '../text/text.js';
import { CloseButton, Dialog } from '../ui/dialog.js';
import { APPROVE_KEYS, CONFIRM_KEYS, useShortcut } from '../ui/shortcuts.js';
import mark from './mark.svg';
import { switchTheme } from './theme.js';

const SECTIONS = new Map([
  ['/', 'Queue'],
  ['/history', 'History'],
  ['/log', 'Log'],
  ['/summary', 'Summary'],
  ['/contract', 'Contract'],
]);

const SHORTCUTS = [
  ['Next entry', 'J'],
  ['Previous entry', 'K'],
  ['Approve the open card', APPROVE_KEYS],
  ['Correct', 'C'],
  ['Reject', 'R'],
  ['Confirm a rejection', CONFIRM_KEYS],
  ['Close a dialog', 'Esc'],
];

export function TopBar({ reviewer, section }: { reviewer: WhoAmI; section: string }): ReactNode {
  const pending = usePendingCount();
  const [isHelping, setHelping] = useState(false);
  const leaving = useMutation({ mutationFn: signOut });
  useShortcut('?', () => setHelping(true));
  return (
    <header className="top-bar">
      <title>{`${pending ? `(${pending}) ` : ''}${SECTIONS.get(section) ?? 'Inbox'} · Countersign`}</title>
      <span className="brand">
        <img src={mark} alt="" width={24} height={24} />
        Countersign
      </span>
      <nav aria-label="Sections">
        {[...SECTIONS].map(([path, name]) => (
          <Link key={path} href={path} aria-current={path === section && 'page'}>
            {name}
            {path === '/' && !!pending && <span className="count">{pending.toLocaleString('en')}</span>}
          </Link>
        ))}
      </nav>
      <span className="reviewer">
        <Text>{reviewer.tenant === 'default' ? reviewer.name : `${reviewer.name} · ${reviewer.tenant}`}</Text>
      </span>
      <IconButton icon={Keyboard} label="Keyboard shortcuts" onClick={() => setHelping(true)} />
      <IconButton icon={SunMoon} label="Switch between light and dark" onClick={switchTheme} />
      <IconButton icon={LogOut} label="Sign out" onClick={() => leaving.mutate()} />
      {leaving.error && (
        <Dialog title="You are still signed in" onClose={leaving.reset}>
          <p>{leaving.error.message}</p>
          <CloseButton>Close</CloseButton>
        </Dialog>
      )}
      {isHelping && (
        <Dialog title="Keyboard shortcuts" onClose={() => setHelping(false)}>
          <dl className="figures">
            {SHORTCUTS.map(([what, keys]) => (
              <div key={what}>
                <dt>{what}</dt>
                <dd>
                  <kbd>{keys}</kbd>
                </dd>
              </div>
            ))}
          </dl>
          <CloseButton>Close</CloseButton>
        </Dialog>
      )}
    </header>
  );
}

function IconButton(props: { icon: LucideIcon; label: string; onClick(): void }): ReactNode {
  const { icon: Icon, label, onClick } = props;
  return (
    <button type="button" className="icon-button" aria-label={label} title={label} onClick={onClick}>
      <Icon />
    </button>
  );
}
