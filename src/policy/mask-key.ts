import { createHash } from 'node:crypto';

export const MASK_KEY_VARIABLE = 'COUNTERSIGN_MASK_KEY';

const BLOCK_BYTES = 64;

/** HMAC's inner and outer keys (RFC 2104), in hex: with them an engine needs only SHA-256. */
export function hashParameters(key: string): readonly string[] {
  const bytes = Buffer.from(key);
  const block = Buffer.alloc(BLOCK_BYTES);
  (bytes.length > BLOCK_BYTES ? createHash('sha256').update(bytes).digest() : bytes).copy(block);
  return [0x36, 0x5c].map((pad) => Buffer.from(block.map((byte) => byte ^ pad)).toString('hex'));
}
