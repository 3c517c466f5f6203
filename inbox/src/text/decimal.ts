// Sums are worked out on the digits, so none passes through a float.
const DECIMAL = /^([+-]?\d+)(?:\.(\d+))?$/;

/** Null unless both are plain decimals. */
export function addDecimals(left: string, right: string, sign: 1n | -1n = 1n): string | null {
  const [one, other] = [DECIMAL.exec(left), DECIMAL.exec(right)];
  if (!one || !other) return null;
  const places = Math.max(one[2]?.length ?? 0, other[2]?.length ?? 0);
  const units = ([, whole, fraction = '']: RegExpExecArray): bigint =>
    BigInt(whole + fraction.padEnd(places, '0'));
  const sum = units(one) + sign * units(other);
  const digits = String(sum < 0n ? -sum : sum).padStart(places + 1, '0');
  const point = digits.length - places;
  return `${sum < 0n ? '-' : ''}${digits.slice(0, point)}${places > 0 ? '.' : ''}${digits.slice(point)}`;
}

export const grouped = (decimal: string): string =>
  decimal.replace(/\d+/, (whole) => BigInt(whole).toLocaleString('en'));

/** Such as `up by 2.50`. */
export function movement(difference: string): string {
  if (!/[1-9]/.test(difference)) return 'no change';
  return `${difference.startsWith('-') ? 'down' : 'up'} by ${grouped(difference.replace(/^[+-]/, ''))}`;
}
