import { EngineError } from '../engine-error.js';

const HEADER_BYTES = 5;
const DATA_ROW = 0x44;
const ERROR_RESPONSE = 0x45;
const KEPT_OF_ERROR = 1024;
const LARGEST_ERROR = 2 ** 20;

/** Counts the bytes of one exchange, rows apart from the rest: only too many rows make a cut result. */
export class WireMeter {
  rowBytes = 0;
  otherBytes = 0;
  private errorBytes = 0;
  private readonly header = Buffer.alloc(HEADER_BYTES);
  private headerBytes = 0;
  private bodyLeft = 0;
  private errorStart = Buffer.alloc(0);

  count(chunk: Buffer): void {
    const { header } = this;
    for (let at = 0; at < chunk.length; ) {
      if (this.bodyLeft === 0) {
        header[this.headerBytes++] = chunk[at++] ?? 0;
        if (this.headerBytes < HEADER_BYTES) continue;
        this.headerBytes = 0;
        // The length counts its own four bytes.
        this.bodyLeft = header.readUInt32BE(1) - 4;
        continue;
      }
      const size = Math.min(this.bodyLeft, chunk.length - at);
      if (header[0] === DATA_ROW) this.rowBytes += size;
      else this.otherBytes += size;
      if (header[0] === ERROR_RESPONSE) this.errorBytes += size;
      if (header[0] === ERROR_RESPONSE && this.errorStart.length < KEPT_OF_ERROR)
        this.errorStart = Buffer.concat([
          this.errorStart,
          chunk.subarray(at, at + Math.min(size, KEPT_OF_ERROR)),
        ]);
      this.bodyLeft -= size;
      at += size;
    }
  }

  get hasGiantError(): boolean {
    return this.errorBytes > LARGEST_ERROR;
  }

  /** For an exchange that is given up because of its `otherBytes`. */
  failure(): EngineError {
    const field = String(this.errorStart)
      .split('\0')
      .find((each) => each.startsWith('M'));
    return new EngineError(
      'runtime',
      field ? `${field.slice(1)}…` : 'The query was stopped: it sent more notices than a result may hold.',
    );
  }
}
