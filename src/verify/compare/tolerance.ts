import { Fraction } from '../../common/fraction.js';
import type { ExactNumber } from '../../common/yaml/exact-number.js';

/** A value matches if it is within `max(absTol, relTol × |reference|)` of the reference. */
export interface Tolerances {
  readonly relTol?: number | null | undefined;
  readonly absTol?: number | null | undefined;
}

export interface Tolerance {
  readonly relTol: number;
  readonly absTol: number;
  /** The user chose it. */
  readonly stated: boolean;
}

export interface Deviation {
  readonly matches: boolean;
  readonly absDiff: number;
  /** Infinity where the reference is 0 and the value is not. */
  readonly relDiff: number;
}

export const ANSWER_REL_TOL = 1e-9;
/** Operands are often rounded, so identities get more room than answers. */
export const IDENTITY_REL_TOL = 1e-4;

/** Each bound comes from the first of `choices` that sets it. */
export function toleranceOf(defaultRelTol: number, ...choices: readonly Tolerances[]): Tolerance {
  const chosen = (name: keyof Tolerances): number | null => {
    const value = choices.find((choice) => choice[name] != null)?.[name] ?? null;
    if (value !== null && !(Number.isFinite(value) && value >= 0))
      throw new RangeError(`${name} must be a finite number, zero or more.`);
    return value;
  };
  const [relTol, absTol] = [chosen('relTol'), chosen('absTol')];
  return { relTol: relTol ?? defaultRelTol, absTol: absTol ?? 0, stated: (relTol ?? absTol) !== null };
}

/** The largest difference that passes at this scale. */
export const allowance = ({ relTol, absTol }: Tolerance, scale: Fraction): Fraction =>
  Fraction.max(Fraction.of(absTol), Fraction.of(relTol).times(scale.abs()));

export function deviationOf(value: Fraction, reference: Fraction, tolerance: Tolerance): Deviation {
  const difference = value.minus(reference).abs();
  if (difference.isZero) return { matches: true, absDiff: 0, relDiff: 0 };
  return {
    matches: !difference.exceeds(allowance(tolerance, reference)),
    absDiff: difference.toNumber(),
    relDiff: reference.isZero ? Infinity : difference.over(reference.abs()).toNumber(),
  };
}

const isBigInteger = ({ float, text }: ExactNumber): boolean => !float && !Number.isSafeInteger(Number(text));

export function compareNumbers(actual: ExactNumber, expected: ExactNumber, tolerance: Tolerance): Deviation {
  // The default absorbs a float's rounding. Two big integers have none, and it would hide their last digits.
  const exact = !tolerance.stated && isBigInteger(actual) && isBigInteger(expected);
  return deviationOf(
    Fraction.of(actual),
    Fraction.of(expected),
    exact ? { ...tolerance, relTol: 0 } : tolerance,
  );
}

/** Three significant digits. */
export const rounded = (value: number): string => String(Number(value.toPrecision(3)));

export const mismatchText = (actual: ExactNumber, expected: ExactNumber, { relDiff }: Deviation): string =>
  `expected ${expected}, got ${actual} (relative difference ${rounded(relDiff)})`;
