// JSON as Python's `json.dumps(sort_keys=True, separators=(",", ":"))` writes it. This is not RFC 8785.
import { type ExactJson, ExactNumber } from '../common/yaml/exact-number.js';

export function canonicalJson(value: ExactJson): string {
  if (value === null || typeof value === 'boolean') return String(value);
  if (typeof value === 'string') return asciiString(value);
  if (typeof value === 'number') return Number.isSafeInteger(value) ? String(value) : pythonFloat(value);
  if (value instanceof ExactNumber) return exactDigits(value);
  if (Array.isArray(value)) return `[${value.map(canonicalJson).join(',')}]`;
  const members = Object.entries(value)
    .filter(([, member]) => member !== undefined)
    .sort(([a], [b]) => byCodePoint(a, b))
    .map(([key, member]) => `${asciiString(key)}:${canonicalJson(member)}`);
  return `{${members.join(',')}}`;
}

/** The default order is by UTF-16 unit, which puts an emoji before U+FFFD. */
export function byCodePoint(a: string, b: string): number {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  return (a.codePointAt(at) ?? -1) - (b.codePointAt(at) ?? -1);
}

function asciiString(text: string): string {
  return JSON.stringify(text).replace(
    /[^ -~]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** Python would round a decimal that no float holds, and two contracts that differ would then share a digest. */
function exactDigits({ text, float, fitsNumber }: ExactNumber): string {
  if (float && fitsNumber) return pythonFloat(Number(text));
  return float && !text.includes('.') ? `${text}.0` : text;
}

function pythonFloat(value: number): string {
  const [digits, power] = value.toExponential().split('e');
  const exponent = Number(power);
  if (exponent >= -4 && exponent < 16) return Number.isInteger(value) ? `${value}.0` : String(value);
  return `${digits}e${exponent < 0 ? '-' : '+'}${String(Math.abs(exponent)).padStart(2, '0')}`;
}
