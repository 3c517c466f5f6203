import { hash } from 'node:crypto';
import { isPlainObject, type Json } from '../common/json.js';
import type { Operation } from './affidavit.js';
import { acceptedState, type DocketEntry } from './entry.js';
import { CallerError } from './refusal.js';

/** Printable, and neither a quote nor a backslash. */
const PLAIN_ASCII = /^[ !#-[\]-~]*$/;

export const sha256 = (text: string): string => hash('sha256', text);

/** Affiant's canonical JSON. Unlike RFC 8785, keys sort by code point and numbers have no exponent. */
export function canonicalJson(value: unknown): string {
  return write(value, []);
}

/** The SHA-256 of the entry's accepted state, which a decision or a grant binds to. */
export function canonicalHash(entry: DocketEntry): string {
  return sha256(canonicalJson(acceptedState(entry)));
}

/** A UUID that depends on `material` alone, for a host that supplies its own entry ids. */
export function deriveId(material: unknown): string {
  const hex = sha256(canonicalJson(material));
  const variant = '89ab'.charAt(Number.parseInt(hex.charAt(16), 16) % 4);
  return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-8${hex.slice(13, 16)}-${variant}${hex.slice(17, 20)}-${hex.slice(20, 32)}`;
}

interface EntryIdMaterial {
  readonly tenantId: string;
  readonly conversationId: string;
  readonly toolName: string;
  readonly operation: Operation;
  readonly args: Json;
  readonly supersedes?: string | undefined;
}

export const entryIdOf: (material: EntryIdMaterial) => string = deriveId;

/** The shortest digits that round-trip, with no exponent. */
export function canonicalNumber(value: number): string {
  const text = String(value);
  if (!text.includes('e')) return text;
  const [mantissa = '', exponent] = String(Math.abs(value)).split('e');
  const digits = mantissa.replace('.', '');
  const power = Number(exponent);
  const plain = power > 0 ? digits.padEnd(power + 1, '0') : `0.${'0'.repeat(-power - 1)}${digits}`;
  return value < 0 ? `-${plain}` : plain;
}

export function notJson(value: unknown, what: string): CallerError {
  const kind = typeof value === 'object' ? value?.constructor?.name : typeof value;
  return new CallerError(
    `${what} must be JSON, but holds ${typeof value === 'number' ? value : `a value of type ${kind}`}.`,
  );
}

function write(value: unknown, ancestors: unknown[]): string {
  if (typeof value === 'string') return quote(value);
  if (value === null || typeof value === 'boolean') return String(value);
  if (typeof value === 'number' && Number.isFinite(value)) return canonicalNumber(value);
  if (ancestors.includes(value)) throw new CallerError('A canonical record must be JSON, but holds a cycle.');
  ancestors.push(value);
  const text = Array.isArray(value) ? writeArray(value, ancestors) : writeObject(value, ancestors);
  ancestors.pop();
  return text;
}

/** Every filing and decision comes through here, and most of their strings need no escape. */
const quote = (text: string): string => (PLAIN_ASCII.test(text) ? `"${text}"` : JSON.stringify(text));

function writeArray(items: readonly unknown[], ancestors: unknown[]): string {
  let text = '';
  for (const item of items) text += (text === '' ? '' : ',') + write(item, ancestors);
  return `[${text}]`;
}

function writeObject(value: unknown, ancestors: unknown[]): string {
  if (!isPlainObject(value)) throw notJson(value, 'A canonical record');
  let text = '';
  for (const key of Object.keys(value).sort(byCodePoint)) {
    const member = value[key];
    if (member !== undefined) text += `${text === '' ? '' : ','}${quote(key)}:${write(member, ancestors)}`;
  }
  return `{${text}}`;
}

function byCodePoint(left: string, right: string): number {
  for (let index = 0; ; index++) {
    const a = index < left.length ? (left.codePointAt(index) ?? -1) : -1;
    const b = index < right.length ? (right.codePointAt(index) ?? -1) : -1;
    if (a !== b || a === -1) return a - b;
  }
}
