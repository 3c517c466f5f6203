import {
  type KeyboardEvent,
  type ReactNode,
  useEffect,
  useEffectEvent,
  useLayoutEffect,
  useRef,
  useState,
} from 'react';
import { isOver, isUnderLastPress } from '../ui/pointer.js';
import { APPROVE_KEYS, isApproval, useApprovalKeys } from '../ui/shortcuts.js';
import { useSteady } from '../ui/steady.js';
import type { Review } from './use-review.js';

interface Appearance {
  readonly look?: 'primary' | 'danger' | 'plain';
  readonly disabled?: boolean;
  readonly children: ReactNode;
}

export function ApproveButton({ review, disabled, ...rest }: Appearance & { review: Review }): ReactNode {
  const { view, corrections, busy, isWhole, now, approve } = review;
  return (
    <ApproveControl
      subject={JSON.stringify([view, corrections.toSend, isWhole, now?.staleCount, now?.otherCount])}
      disabled={busy || !isWhole || disabled}
      hidesKeys={corrections.active}
      onApprove={approve}
      {...rest}
    />
  );
}

interface ApproveControlProps extends Appearance {
  /** All that would be approved. The wait starts again whenever it changes. */
  readonly subject: string;
  readonly hidesKeys?: boolean;
  onApprove(): void;
}

/** The only way in which the page approves: a click that was aimed at it, or keys that do nothing else. */
export function ApproveControl(props: ApproveControlProps): ReactNode {
  const { subject, look = 'primary', disabled, hidesKeys, children, onApprove: approve } = props;
  const box = useRef<HTMLDivElement>(null);
  const { isSteady, showing, waitAgain } = useSteady(subject);
  const isReady = isSteady && !disabled;
  useApprovalKeys(isReady ? approve : null);

  const [isLifted, setLifted] = useState(false);
  // biome-ignore lint/correctness/useExhaustiveDependencies: it looks again whenever the screen has changed
  useLayoutEffect(() => {
    if (box.current && isUnderLastPress(box.current)) setLifted((was) => !was);
  }, [showing]);

  // Someone who keeps tapping never gets through.
  const onPress = useEffectEvent((event: PointerEvent): void => {
    if (!isSteady && box.current && isOver(event, box.current)) waitAgain();
  });
  useEffect(() => {
    window.addEventListener('pointerdown', onPress);
    return () => window.removeEventListener('pointerdown', onPress);
  }, []);

  // Tab and Enter also confirm a rejection, and would come here if its dialog had not opened.
  const [isHinting, setHinting] = useState(false);
  const refuseKey = (event: KeyboardEvent): void => {
    if (isApproval(event) || (event.key !== 'Enter' && event.key !== ' ')) return;
    event.preventDefault();
    if (event.type === 'keydown') setHinting(true);
  };
  return (
    <div className="approve" ref={box} data-lifted={isLifted}>
      <button
        type="button"
        className="button"
        data-look={look === 'plain' ? undefined : look}
        aria-disabled={!isReady}
        aria-keyshortcuts="Alt+Shift+Enter"
        onClick={({ detail }) => detail < 2 && isReady && approve()}
        onKeyDown={refuseKey}
        onKeyUp={refuseKey}
        onBlur={() => setHinting(false)}
      >
        {children}
        {!hidesKeys && <kbd aria-hidden>{APPROVE_KEYS}</kbd>}
      </button>
      <span aria-live="polite">{isHinting && `From the keyboard, press ${APPROVE_KEYS}`}</span>
    </div>
  );
}
