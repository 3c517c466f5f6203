import { type ReactNode, useState } from 'react';
import { isRefusal } from '../api/request.js';
import { Text } from '../text/text.js';
import { CloseButton, Dialog } from '../ui/dialog.js';
import { CONFIRM_KEYS, isConfirmation } from '../ui/shortcuts.js';
import { Notice } from '../ui/tone.js';
import { ActButton } from './act-button.js';
import type { Review } from './use-review.js';

const WORDING = {
  reject: {
    title: 'Reject this write',
    effect: 'Nothing is written. The agent is told your reason, so say what would be right.',
    confirm: 'Reject',
  },
  withdraw: {
    title: 'Withdraw this write',
    effect:
      'Take it out of the queue without judging it, as when it is no longer needed. Nothing is written.',
    confirm: 'Withdraw',
  },
  undo: {
    title: 'Undo this write',
    effect: 'This files the opposite write. Nothing changes until another reviewer approves it.',
    confirm: 'File the undo',
  },
} as const;

export type ReasonedAct = keyof typeof WORDING;

export function ReasonDialog(props: { act: ReasonedAct; review: Review; onClose(): void }): ReactNode {
  const { act, review, onClose } = props;
  const [error, setError] = useState<Error | null>(null);
  const send = (reason: string): void =>
    review.send({ act, reason, hash: review.view.hash }, (failure) =>
      // After any other failure the reviewer may want to try again, with the same words.
      failure && !isRefusal(failure, 409) ? setError(failure) : onClose(),
    );
  return <ReasonForm act={act} busy={review.busy} error={error} onConfirm={send} onClose={onClose} />;
}

interface ReasonFormProps {
  readonly act: ReasonedAct;
  readonly title?: string;
  readonly busy?: boolean;
  readonly error?: Error | null;
  onConfirm(reason: string): void;
  onClose(): void;
}

export function ReasonForm(props: ReasonFormProps): ReactNode {
  const { act, title = WORDING[act].title, busy, error, onConfirm, onClose } = props;
  const { effect, confirm } = WORDING[act];
  const [reason, setReason] = useState('');
  const isReady = !busy && (act === 'undo' || reason.trim() !== '');
  // An undo needs no reason, so the last keys of a rejection would be enough to file one.
  const keys = act === 'undo' ? undefined : CONFIRM_KEYS;
  const submit = (): void => onConfirm(reason.trim());
  return (
    <Dialog title={title} onClose={onClose}>
      <p>{effect}</p>
      <label className="field">
        {act === 'undo' ? 'Reason (optional)' : 'Reason'}
        <textarea
          rows={3}
          value={reason}
          onChange={({ target }) => setReason(target.value)}
          onKeyDown={(event) => {
            if (!keys || !isConfirmation(event)) return;
            event.preventDefault();
            if (isReady) submit();
          }}
        />
      </label>
      {error && <Notice tone="bad" title={<Text>{error.message}</Text>} role="alert" />}
      <div className="actions">
        <CloseButton>Cancel</CloseButton>
        <ActButton look="primary" keys={keys} disabled={!isReady} onAct={submit}>
          {confirm}
        </ActButton>
      </div>
    </Dialog>
  );
}
