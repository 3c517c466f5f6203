import { Transform } from 'node:stream';
import { keepDigits } from '../common/exact-json.js';

const NEWLINE = 0x0a;
/** Past the transport's own limit, so that a longer line is still its to refuse. */
const LONGEST_LINE = 2 ** 24;

/** Passes on lines of JSON, in which a number that the transport's parsing would round keeps its digits. */
export function exactInput(): Transform {
  let pending: Buffer[] = [];
  let size = 0;
  // Latin-1 carries any bytes through unchanged, and JSON's own marks are ASCII.
  const take = (): Buffer => {
    const lines = Buffer.concat(pending).toString('latin1').split('\n');
    [pending, size] = [[], 0];
    return Buffer.from(lines.map(keepDigits).join('\n'), 'latin1');
  };
  return new Transform({
    transform(chunk: Buffer, _encoding, done): void {
      const end = size > LONGEST_LINE ? chunk.length : chunk.lastIndexOf(NEWLINE) + 1;
      if (end > 0) {
        pending.push(chunk.subarray(0, end));
        this.push(take());
      }
      pending.push(chunk.subarray(end));
      size += chunk.length - end;
      done();
    },
    flush: (done) => done(null, take()),
  });
}
