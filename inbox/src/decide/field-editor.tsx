import { type ChangeEvent, type ReactNode, useId } from 'react';
import { reveal, revealPlainly } from '../text/reveal.js';
import { Text } from '../text/text.js';
import { whatFits } from '../text/type-words.js';
import { currencyOf, type Draft, draftOf, isDocument } from './draft.js';
import type { EditedField } from './edited-field.js';
import { applyEdit, withPlainEnds } from './line-ends.js';
import type { Corrections } from './use-corrections.js';

const LONGEST_ON_ONE_LINE = 60;

interface EditorProps {
  readonly field: EditedField;
  readonly corrections: Corrections;
  readonly faults: readonly string[];
}

export function FieldEditor(props: EditorProps): ReactNode {
  const { field, corrections, faults } = props;
  const fault = faults.find((each) => each.startsWith(`${field.name} `));
  const hintId = useId();
  const draft = corrections.draftFor(field);
  const hidesSomething = !isDocument(field) && reveal(draft.text, 'value').some(({ standIn }) => standIn);
  const hint = [currencyOf(field), ...whatFits(field)];
  const toggle = (mode: Draft['mode'], label: string): ReactNode => (
    <label>
      <input
        type="checkbox"
        aria-label={`${label}: ${field.name}`}
        checked={draft.mode === mode}
        onChange={({ target }) =>
          corrections.change(field, { ...draft, mode: target.checked ? mode : 'value' })
        }
      />
      {label}
    </label>
  );
  return (
    <div className="editor">
      <TypedInput {...props} hintId={hintId} isRefused={fault !== undefined} />
      <small id={hintId} data-fault={fault !== undefined}>
        <Text>{fault ?? hint.filter(Boolean).join(' · ')}</Text>
      </small>
      {draft.mode === 'value' && hidesSomething && (
        <small>
          Exactly: <Text kind="value">{draft.text}</Text>
        </small>
      )}
      <div className="editor-modes">
        {((field.type?.nullable && !field.required && !field.relative) || draftOf(field).mode === 'null') &&
          toggle('null', 'No value')}
        {!field.required && !field.place && toggle('omit', 'Leave out')}
      </div>
    </div>
  );
}

function TypedInput(props: EditorProps & { hintId: string; isRefused: boolean }): ReactNode {
  const { field, corrections, hintId, isRefused } = props;
  const { mode, text } = corrections.draftFor(field);
  const shared = {
    'aria-label': field.name,
    'aria-describedby': hintId,
    'aria-invalid': isRefused,
    disabled: mode !== 'value',
    value: mode === 'value' ? text : '',
    onChange: ({ target }: ChangeEvent<HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement>): void =>
      corrections.change(field, { mode, text: target.value }),
  };
  const choices = corrections.choicesFor(field);
  if (choices)
    return (
      <select {...shared}>
        {!choices.includes(shared.value) && <option value={shared.value}>{shared.value}</option>}
        {choices.map((choice) => (
          <option key={choice} value={choice}>
            {revealPlainly(choice)}
          </option>
        ))}
      </select>
    );
  const proposed = draftOf(field).text;
  const verbatim = { spellCheck: false, autoComplete: 'off', autoCapitalize: 'off' };
  const editLines = ({ target: { value, selectionEnd } }: ChangeEvent<HTMLTextAreaElement>): void => {
    const isAsProposed = value === withPlainEnds(proposed);
    corrections.change(field, { mode, text: isAsProposed ? proposed : applyEdit(text, value, selectionEnd) });
  };
  if (isDocument(field) || proposed.length > LONGEST_ON_ONE_LINE || /[\r\n]/.test(proposed))
    return (
      <textarea
        {...shared}
        {...verbatim}
        value={withPlainEnds(shared.value)}
        onChange={editLines}
        rows={4}
        data-document={isDocument(field)}
      />
    );
  // The picker would show any other date, such as `infinity`, as empty.
  if (field.type?.family === 'date' && /^(\d{4}-\d\d-\d\d)?$/.test(proposed))
    return <input {...shared} type="date" max="9999-12-31" />;
  // Not type="number", which rounds, and reads "1,5" by the reviewer's locale.
  return <input {...shared} {...verbatim} type="text" />;
}
