/** A credential names no one. The message says why, for the operator, and never holds the credential. */
export class CredentialRefused extends Error {
  override name = 'CredentialRefused';
}

const LONGEST_QUOTE = 200;

/** A value from outside, at a length that is fit for a log. */
export const quoted = (value: unknown): string => String(JSON.stringify(value)).slice(0, LONGEST_QUOTE);
