import type { Json } from '../common/json.js';
import type { ReadResult } from './engine.js';
import type { Caps } from './limits.js';

/** Keeps whole rows while they fit the caps. A row weighs what its JSON does, in UTF-8. */
export class RowCollector {
  readonly rows: (readonly Json[])[] = [];
  cutBy: ReadResult['cutBy'] = null;
  bytesLeft: number;

  constructor(private readonly caps: Caps) {
    this.bytesLeft = caps.maxBytes;
  }

  /**
   * Offers the next row; false means that the result is cut. `decode` runs only if the row is wanted, and
   * may return null for a row that is plainly too large to be worth decoding.
   */
  offer(decode: () => readonly Json[] | null): boolean {
    if (this.cutBy) return false;
    if (this.rows.length >= this.caps.maxRows) {
      this.cutBy = 'rows';
      return false;
    }
    const row = decode();
    if (row && this.bytesLeft !== Infinity) this.bytesLeft -= Buffer.byteLength(JSON.stringify(row));
    if (!row || this.bytesLeft < 0) {
      this.cutBy = 'bytes';
      return false;
    }
    this.rows.push(row);
    return true;
  }
}
