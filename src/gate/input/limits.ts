import { Refusal } from '../../protocol/refusal.js';

/** Input past one of these is refused `limit-exceeded`. Lengths are in UTF-16 code units. */
export const LIMITS = {
  /** An id, label or key that a store may index, and the name of a field or tool. */
  nameLength: 256,
  /** A reason, note, warning or entity id, and an executor's detail. */
  textLength: 65_536,
  fields: 2_000,
  /** One value, or a filing's arguments, as JSON before escaping. */
  valueLength: 1_048_576,
  /** An Affidavit, an attachment, a map of amendments or an utterance, likewise. */
  recordLength: 4_194_304,
  /** An annex's text. */
  annexLength: 67_108_864,
  nesting: 64,
} as const;

export function limitExceeded(what: string, limit: keyof typeof LIMITS): Refusal {
  return new Refusal('limit-exceeded', `${what} is over the limit: ${limit} is at most ${LIMITS[limit]}.`, {
    limit,
    max: LIMITS[limit],
  });
}
