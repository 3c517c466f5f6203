import type { ReactNode } from 'react';
import type { JsonObject } from '../api/types.js';
import { Text } from './text.js';
import { RowKey } from './value.js';
import { tableName } from './words.js';

interface RowNameProps {
  readonly label: string | null | undefined;
  readonly rowKey: JsonObject | null;
  readonly table?: string;
}

/** Such as `Ana Silva (customers, id 2)`. Two rows can share a label, so the key always stands beside it. */
export function RowName({ label, rowKey: key, table }: RowNameProps): ReactNode {
  const rowKey = key && Object.keys(key).length > 0 ? key : null;
  const place = (
    <>
      {table && <Text>{tableName(table)}</Text>}
      {table && rowKey && ', '}
      {rowKey && <RowKey of={rowKey} />}
    </>
  );
  if (!label) return place;
  return (
    <>
      <strong className="label">
        <Text>{label}</Text>
      </strong>
      {(table || rowKey) && <span className="muted"> ({place})</span>}
    </>
  );
}
