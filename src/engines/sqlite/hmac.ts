import { createHash } from 'node:crypto';
import type { DatabaseSyncInstance } from '@photostructure/sqlite';

const sha256 = (hexPad: string, message: string | Uint8Array): Buffer =>
  createHash('sha256').update(hexPad, 'hex').update(message).digest();

/** SQLite has no SHA-256. `countersign_hmac(inner, outer, text)` is HMAC from its two padded keys, in hex. */
export function defineHmac(database: DatabaseSyncInstance): void {
  database.function(
    'countersign_hmac',
    { deterministic: true, directOnly: true },
    (inner: string, outer: string, text: string | Uint8Array | null) =>
      text === null ? null : sha256(outer, sha256(inner, text)).toString('hex'),
  );
}
