import type { OutlineTable } from './outline.js';

const SENSITIVE = [
  'passwords?|passwd|pwd|passphrase|passwordhash|passwordsalt|salt|secrets?|token|otp|totp|(?:api|access|private) ?key',
  'ssn|social security|national ?id(?:number)?|tax ?id|passport|drivers? licen[cs]e',
  '(?:card|account|routing) ?(?:number|num|no)|credit ?card|cvv|cvc|iban',
  'e ?mail(?:address)?|phone(?:number)?|telephone|mobile|fax|ip address',
  'birth ?(?:date|day)|date of birth|dob|salary|wage|diagnosis',
];
const SENSITIVE_WORD = new RegExp(`\\b(?:${SENSITIVE.join('|')})\\b`);
/** `email_verified_at` and `token_count` are about a secret, and do not hold one. */
const ONLY_ABOUT = /^(?:is|has) |\b(?:at|count|type|status|verified|enabled)$/;

/** The columns worth blocking, by their names or their classification. Keys are spared, since joins need them. */
export function sensitiveColumns({ columns, primaryKey, foreignKeys }: OutlineTable): string[] {
  const keys = new Set([...primaryKey, ...foreignKeys.flatMap((key) => key.columns)]);
  return columns
    .filter(({ name, classified }) => classified || (!keys.has(name) && looksSensitive(name)))
    .map(({ name }) => name);
}

function looksSensitive(column: string): boolean {
  const words = wordsOf(column).join(' ');
  return SENSITIVE_WORD.test(words) && !ONLY_ABOUT.test(words);
}

/** `BirthDate` and `birth_date` are both `birth`, `date`. */
export function wordsOf(name: string): string[] {
  return (
    name
      .replace(/([a-z])([A-Z\d])/g, '$1 $2')
      .normalize('NFD')
      .replace(/\p{M}/gu, '')
      .toLowerCase()
      .match(/[a-z\d]+/g) ?? []
  );
}
