// A value is edited as text and sent as text, so no digit passes through a float. The server checks it.
import type { FieldView, Json } from '../api/types.js';
import { addendOf, amountOf, asMoney, documentText } from '../text/json-value.js';

/** In a correction `null` leaves the field out of the write, so SQL's NULL has a spelling of its own. */
export const SET_NULL = { $null: true } as const;

export interface Draft {
  readonly mode: 'value' | 'null' | 'omit';
  readonly text: string;
}

export const currencyOf = ({ type, after }: FieldView): string | null =>
  type ? type.currency : (asMoney(after)?.currency ?? null);

export const isDocument = (field: FieldView): boolean =>
  field.type
    ? field.type.family === 'json' || field.type.element !== undefined
    : typeof field.after === 'object' && field.after !== null && !currencyOf(field);

export function draftOf(field: FieldView): Draft {
  const { after, cleared } = field;
  if (after === null) return { mode: cleared ? 'omit' : 'null', text: '' };
  if (isDocument(field)) return { mode: 'value', text: documentText(after) };
  return { mode: 'value', text: amountOf(field.relative ? addendOf(after) : after) };
}

export function differs(draft: Draft, field: FieldView): boolean {
  const { mode, text } = draftOf(field);
  return draft.mode !== mode || (mode === 'value' && draft.text !== text);
}

const STRING_OR_NUMBER = /"(?:[^"\\]|\\.)*"|-?\d[\d.eE+-]*/g;

const survivesParsing = (token: string): boolean =>
  token.startsWith('"') || String(Number(token)) === token.replace(/(\.\d*[1-9])0+$|\.0+$/, '$1');

function parsed(text: string): Json | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** A host's own field has no column, so its correction keeps the JSON type of what was proposed. */
function hostValue(text: string, field: FieldView): Json | Error {
  const { name, after, kind } = field;
  const isNumber = typeof after === 'number' || (after === null && kind === 'number');
  if (!isNumber && typeof after !== 'boolean' && !isDocument(field)) return text;
  const value = parsed(text);
  if (isNumber && typeof value !== 'number') return new Error(`${name} must be a number, such as 12.5.`);
  if (value === undefined) return new Error(`${name} is not valid JSON.`);
  const isExact = (text.match(STRING_OR_NUMBER) ?? []).every(survivesParsing);
  return isExact ? value : new Error(`${name} has a number that JSON would not keep as it is written.`);
}

/** A date picker turns `85` into `0085`. */
const SHORT_YEAR = /^\s*0?\d{1,3}-/;

export function amendmentOf({ mode, text }: Draft, field: FieldView): Json | Error {
  if (mode !== 'value') return mode === 'null' && field.type ? SET_NULL : null;
  if (field.kind === 'date' && SHORT_YEAR.test(text))
    return new Error(`${field.name} needs a year of four digits, such as 1985.`);
  if (field.relative) return { add: text.trim() };
  const currency = currencyOf(field);
  if (currency) return { amount: text.trim(), currency };
  if (!field.type) return hostValue(text, field);
  return isDocument(field) ? { $json: text } : text;
}
