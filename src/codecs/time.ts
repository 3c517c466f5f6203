import { writesSpec } from '../sql/dialects/index.js';
import { type Codec, type TypedColumn, UnfitValue } from './codec.js';

const TIME = /^(-?)(\d{2,3}):([0-5]\d)(?::([0-5]\d)(?:\.(\d{1,12}))?)?$/;
const MICROSECOND_DIGITS = 6;
const MOST_HOURS = 838;

export const trimFraction = (clock: string): string =>
  clock.includes('.') ? clock.replace(/\.?0*$/, '') : clock;

/** `12:00:00+02` as `12:00:00+02:00`. */
export const isoZonedTime = (text: string): string => text.replace(/[+-]\d\d$/, '$&:00');

/** A second's fraction, with its point, or nothing. */
export function fractionOf(written: string | undefined, { type }: TypedColumn): string {
  const digits = written?.replace(/0+$/, '') ?? '';
  const kept = type.precision ?? MICROSECOND_DIGITS;
  if (digits.length > kept)
    throw new UnfitValue(`would be rounded: its column keeps ${kept} digits of a second`);
  return digits ? `.${digits}` : '';
}

export const time: Codec = {
  normal(value, column) {
    const parts = typeof value === 'string' ? TIME.exec(value.trim()) : null;
    if (!parts) throw new UnfitValue('must be written as in 14:30:00');
    const [, sign, digits, minute, second = '00', fraction] = parts;
    const hour = Number(digits);
    const clock = `${String(hour).padStart(2, '0')}:${minute}:${second}${fractionOf(fraction, column)}`;
    const { times } = writesSpec(column.dialect);
    const fits =
      times === 'durations'
        ? hour <= MOST_HOURS
        : !sign && (hour < 24 || (times === 'to-midnight' && clock === '24:00:00'));
    if (!fits) throw new UnfitValue('is not a time of day');
    return clock === '00:00:00' ? clock : sign + clock;
  },
};
