// Guesses from names, in English. No row is read.
import type { OutlineTable } from './outline.js';

const anyOf = (...patterns: string[]): RegExp => new RegExp(`\\b(?:${patterns.join('|')})\\b`);

/** Whoever reads one of these can sign in as someone else. */
const SECRET = anyOf(
  'passwords?|passwd|pwd|pw|passphrase|passcode|passwordhash|passwordsalt|(?:user|admin|smtp|db) pass|^pass$|^pin$|pin (?:code|hash)',
  // PostgreSQL folds `accessToken` into one word.
  '\\w+(?:password|passwd|token|secret)|password(?:digest|reset)\\w*|(?:pass|pwd?) ?hash|secret(?:access)?key',
  'salt|secrets?|tokens?|jwt|otp|totp|nonce|credentials?|apikey|security (?:answer|stamp)',
  '(?:api|access|private|activation|auth|session|signing|encryption|license|reset|confirmation) ?keys?',
  '(?:recovery|backup|verification|reset|auth|authorization|activation) codes?|code (?:verifier|challenge)|session data',
);

const PERSONAL = anyOf(
  'ssn|social security|national ?id(?:number)?|tax ?id|passport|drivers? licen[cs]e',
  '(?:card|account|routing) ?(?:number|num|no)|credit ?card|cvv|cvc|iban',
  'e ?mail(?:address)?|phone(?:number)?|telephone|mobile|fax|ip',
  'birth ?(?:date|day)|date of birth|dob|salary|wage|diagnosis',
);

/** `email_verified_at` and `input_tokens` are about a secret, and do not hold one. */
const ONLY_ABOUT =
  /^(?:is|has) |\b(?:at|count|type|status|verified|enabled)$|\b(?:input|output|prompt|completion|total|max) tokens$/;

/** `token_id` is the number of a row, where `tax_id` is the thing itself. */
const NUMBERS_A_ROW = /(?<!national|tax|passport) id$/;

function matches(pattern: RegExp, column: string): boolean {
  const words = wordsOf(column).join(' ');
  return pattern.test(words) && !ONLY_ABOUT.test(words) && !NUMBERS_A_ROW.test(words);
}

export const looksSecret = (column: string): boolean => matches(SECRET, column);

/** The columns worth blocking, by their names or their classification. */
export const sensitiveColumns = ({ columns }: OutlineTable): string[] =>
  columns
    .filter(({ name, classified }) => classified || looksSecret(name) || matches(PERSONAL, name))
    .map(({ name }) => name);

/** `BirthDate` and `birth_date` are both `birth`, `date`. */
export function wordsOf(name: string): string[] {
  return (
    name
      .replace(/([a-z])([A-Z\d])/g, '$1 $2')
      .replace(/([A-Z])([A-Z][a-z])/g, '$1 $2')
      .normalize('NFD')
      .replace(/\p{M}/gu, '')
      .toLowerCase()
      .match(/[a-z\d]+/g) ?? []
  );
}
