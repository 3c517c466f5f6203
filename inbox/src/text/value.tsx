import type { ReactNode } from 'react';
import type { FieldView, Json, JsonObject } from '../api/types.js';
import { asMoney, documentText } from './json-value.js';
import { Text } from './text.js';

interface ValueProps {
  readonly of: Json;
  readonly type?: FieldView['type'];
  /** Of the row that the value names. */
  readonly label?: string | null;
}

/** A stored value, whole and exact. NULL and an empty text are drawn so that no text can pass for them. */
export function Value({ of: value, type, label }: ValueProps): ReactNode {
  if (label)
    return (
      <>
        <Text>{label}</Text>
        <span className="aside">
          {' ('}
          <Value of={value} type={type} />)
        </span>
      </>
    );
  if (value === null) return <span className="absent">no value</span>;
  const isDocument = type?.family === 'json';
  const money = isDocument ? null : asMoney(value);
  if (money) return <Text kind="value">{`${money.amount} ${money.currency}`}</Text>;
  if (isDocument || typeof value === 'object')
    return (
      <code className="document">
        <Text>{documentText(value)}</Text>
      </code>
    );
  if (value === '') return <span className="absent">empty text</span>;
  return <Text kind="value">{String(value)}</Text>;
}

/** Which row, such as `order_id 7, line 2`. */
export function RowKey({ of: key }: { of: JsonObject }): ReactNode {
  return Object.entries(key).map(([name, value], index) => (
    <span key={name}>
      {index > 0 && ', '}
      <Text>{name}</Text> <Value of={value} />
    </span>
  ));
}

export function NamedValues({ rows }: { rows: readonly { name: string; value: ReactNode }[] }): ReactNode {
  return (
    <dl className="named-values">
      {rows.map(({ name, value }, place) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a query's columns can share a name, and never move
        <div key={place}>
          <dt>
            <Text>{name}</Text>
          </dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
