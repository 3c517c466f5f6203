import { ExactNumber } from './yaml/exact-number.js';

// More than a double holds, so that the one rounding is the conversion's own.
const DIGITS = 40;

/** An exact rational number. Verdicts are reached in these, and only reports hold floats. */
export class Fraction {
  static readonly ZERO = new Fraction(0n, 1n);

  private constructor(
    private readonly top: bigint,
    /** Always positive. */
    private readonly bottom: bigint,
  ) {}

  /** A JavaScript number counts as the decimal that it prints as. */
  static of(value: ExactNumber | number): Fraction {
    const exact = typeof value === 'number' ? ExactNumber.parse(String(value)) : value;
    if (!exact) throw new RangeError(`${value} is not a finite number.`);
    const [whole, fraction = ''] = exact.text.split('.');
    return new Fraction(BigInt(whole + fraction), 10n ** BigInt(fraction.length));
  }

  static sum(terms: readonly Fraction[]): Fraction {
    return terms.reduce((sum, term) => sum.plus(term), Fraction.ZERO);
  }

  static max(first: Fraction, ...others: readonly Fraction[]): Fraction {
    return others.reduce((largest, other) => (other.exceeds(largest) ? other : largest), first);
  }

  get isZero(): boolean {
    return this.top === 0n;
  }

  plus({ top, bottom }: Fraction): Fraction {
    if (bottom === this.bottom) return new Fraction(this.top + top, bottom);
    return new Fraction(this.top * bottom + top * this.bottom, this.bottom * bottom);
  }

  minus({ top, bottom }: Fraction): Fraction {
    return this.plus(new Fraction(-top, bottom));
  }

  times({ top, bottom }: Fraction): Fraction {
    return new Fraction(this.top * top, this.bottom * bottom);
  }

  over({ top, bottom }: Fraction): Fraction {
    if (top === 0n) throw new RangeError('The denominator is zero.');
    return this.times(top < 0n ? new Fraction(-bottom, -top) : new Fraction(bottom, top));
  }

  abs(): Fraction {
    return this.top < 0n ? new Fraction(-this.top, this.bottom) : this;
  }

  exceeds(other: Fraction): boolean {
    return this.top * other.bottom > other.top * this.bottom;
  }

  /** To this many decimal places, with a half going away from zero. */
  rounded(places: number): Fraction {
    const unit = 10n ** BigInt(places);
    const half = this.top < 0n ? -this.bottom : this.bottom;
    return new Fraction((2n * this.top * unit + half) / (2n * this.bottom), unit);
  }

  /** For a decimal: a number, or its digits as text where a number would round it. */
  toJSON(): number | string {
    const places = String(this.bottom).length + DIGITS;
    const { top } = this.rounded(places);
    const digits = String(top < 0n ? -top : top).padStart(places + 1, '0');
    const text = `${top < 0n ? '-' : ''}${digits.slice(0, -places)}.${digits.slice(-places)}`;
    return (ExactNumber.parse(text) as ExactNumber).toJSON();
  }

  toNumber(): number {
    if (this.isZero) return 0;
    const shift = DIGITS + Math.max(0, String(this.bottom).length - String(this.top).length);
    return Number(`${(this.top * 10n ** BigInt(shift)) / this.bottom}e-${shift}`);
  }
}
