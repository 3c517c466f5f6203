const DECIMAL = /^([-+]?)(\d*)(?:\.(\d*))?(?:e([-+]?\d{1,3}))?$/i;

/** A number from a user's file, with every digit that they wrote. */
export class ExactNumber {
  private constructor(
    /** Plain decimal with no exponent and no needless zeros: `1.50e1` is `15`. */
    readonly text: string,
    /** It was written with a point or an exponent, which the contract's digest tells apart. */
    readonly float: boolean,
  ) {}

  /** Null unless `written` is a decimal number, with or without an exponent. */
  static parse(written: string): ExactNumber | null {
    const [, sign, whole = '', fraction, exponent] = DECIMAL.exec(written) ?? [];
    const digits = whole + (fraction ?? '');
    if (digits === '') return null;
    const point = whole.length + Number(exponent ?? 0);
    const padded = '0'.repeat(Math.max(0, -point)) + digits.padEnd(point, '0');
    const before = padded.slice(0, Math.max(0, point)).replace(/^0+/, '') || '0';
    let end = padded.length;
    while (padded[end - 1] === '0') end--;
    const after = padded.slice(Math.max(0, point), end);
    const size = after ? `${before}.${after}` : before;
    return new ExactNumber(
      sign === '-' && size !== '0' ? `-${size}` : size,
      fraction !== undefined || exponent !== undefined,
    );
  }

  /** A JavaScript number would print the same digits. */
  get fitsNumber(): boolean {
    return ExactNumber.parse(String(Number(this.text)))?.text === this.text;
  }

  asFloat(): ExactNumber {
    return new ExactNumber(this.text, true);
  }

  /** Negative, zero or positive, as this number is below, at or above `other`. */
  compare(other: ExactNumber): number {
    const scale = Math.max(this.text.length, other.text.length);
    const scaled = ({ text }: ExactNumber): bigint => {
      const [whole, fraction = ''] = text.split('.');
      return BigInt(whole + fraction.padEnd(scale, '0'));
    };
    return Math.sign(Number(scaled(this) - scaled(other)));
  }

  toString(): string {
    return this.text;
  }

  toJSON(): number | string {
    return this.fitsNumber ? Number(this.text) : this.text;
  }
}

/** JSON in which a number that JavaScript would change (`5.0`, 2^63) is an `ExactNumber`. */
export type ExactJson = null | boolean | number | string | ExactNumber | readonly ExactJson[] | ExactObject;

export interface ExactObject {
  readonly [key: string]: ExactJson;
}
