import type { ReactNode } from 'react';
import type { FieldView, Json } from '../api/types.js';
import { addDecimals, movement } from '../text/decimal.js';
import { addendOf, amountOf, isObject } from '../text/json-value.js';
import { Text } from '../text/text.js';
import { Value } from '../text/value.js';

interface FieldValueProps {
  readonly field: FieldView;
  readonly of: Json;
  /** Of the row that the value names. */
  readonly label?: string | null | undefined;
  /** What a relative value would be added to today. */
  readonly from?: Json;
}

export function FieldValue({ field, of: value, label, from = null }: FieldValueProps): ReactNode {
  if (field.relative && isObject(value) && 'add' in value) {
    const addend = amountOf(addendOf(value));
    const result = from === null ? null : addDecimals(amountOf(from), addend);
    return (
      <>
        <Text>{[movement(addend), field.type?.currency].filter(Boolean).join(' ')}</Text>
        {result !== null && <span className="aside"> (to {result}, as it stood)</span>}
      </>
    );
  }
  return <Value of={value} type={field.type} label={label} />;
}
