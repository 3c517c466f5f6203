// The written forms that all engines share.

export function exactInteger(value: bigint | string): number | string {
  const number = Number(value);
  return Number.isSafeInteger(number) ? number : String(value);
}

/** JSON has no NaN or Infinity, so those are text. */
export const exactFloat = (value: number): number | string =>
  Number.isFinite(value) ? value : String(value);

/** The shortest decimal that is the same 32-bit float: 0.1, not 0.10000000149011612. */
export function exactFloat32(value: number): number | string {
  for (let digits = 1; digits <= 9 && Number.isFinite(value); digits++) {
    const short = Number(value.toPrecision(digits));
    if (Math.fround(short) === value) return short;
  }
  return exactFloat(value);
}

export const hexBytes = (bytes: Uint8Array): string =>
  `\\x${Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength).toString('hex')}`;

const SQL_MOMENT = /^(\d{4,})(-\d\d-\d\d)(?: \(BC\))?(?: ([\d:.]+))?/;

/** An engine's date or timestamp as ISO 8601, less any zone. `infinity` stays as it is. */
export function isoMoment(text: string): string {
  const match = SQL_MOMENT.exec(text);
  if (!match) return text;
  const [, digits = '', monthAndDay, time] = match;
  // ISO 8601 has a year zero, which is 1 BC.
  const year = text.includes('BC') ? 1 - Number(digits) : Number(digits);
  const yearText =
    year < 0 || year > 9999
      ? `${year < 0 ? '-' : '+'}${String(Math.abs(year)).padStart(6, '0')}`
      : String(year).padStart(4, '0');
  return `${yearText}${monthAndDay}${time ? `T${trimFraction(time)}` : ''}`;
}

/** A timestamp that is already in UTC, with its `Z`. */
export function isoInstant(text: string): string {
  const moment = isoMoment(text);
  return moment.includes('T') ? `${moment}Z` : moment;
}

export const trimFraction = (time: string): string =>
  time.includes('.') ? time.replace(/\.?0*$/, '') : time;

/** `12:00:00+02` as `12:00:00+02:00`. */
export const isoZonedTime = (text: string): string => text.replace(/[+-]\d\d$/, '$&:00');
