// Tables that hold what signs people in. No column rule helps there, since the secret is a key or lies in a blob.
import type { OutlineTable } from './outline.js';
import { looksSecret, wordsOf } from './sensitive-columns.js';

/** Supabase's sign-in, vault and webhook tables, and poolers' passwords. */
const SCHEMAS = new Set(['auth', 'vault', 'pgsodium', 'net', 'supabase_functions', 'pgbouncer']);

const NAMES = new RegExp(
  `(?:^| )(?:${[
    '\\w*tokens?|secrets?|credentials?|passwords?(?: resets?| history)?|(?:api|access|private|signing|encryption|auth) ?keys?',
    '(?:recovery|backup|verification|auth|authorization) codes?|emailconfirmation|socialapp',
    '(?:user|auth|login|admin|django|spring|woocommerce) sessions?',
  ].join('|')})$|^sessions?$|^(?:oauth\\d?|otp|mfa|two factor|webauthn)\\b`,
);

/** Each name, with the columns that tell a framework's table from a user's own. Their values hold keys and sessions. */
const STORES: readonly (readonly [name: RegExp, columns: readonly string[]])[] = [
  [/(?:^| )(?:usermeta|sitemeta)$/, ['meta_key', 'meta_value']],
  [/(?:^| )options$/, ['option_name', 'option_value']],
  [/(?:^| )cache(?: entries)?$/, ['key', 'value']],
  [/(?:^| )jobs$/, ['queue', 'payload']],
  [/(?:^| )sessions?$/, ['payload']],
  [/(?:^| )sessions?$/, ['session_id', 'data']],
];

export function holdsCredentials({ schema, name, columns, primaryKey }: OutlineTable): boolean {
  const words = wordsOf(name).join(' ');
  const has = (wanted: string): boolean => columns.some((column) => column.name.toLowerCase() === wanted);
  return (
    SCHEMAS.has(schema) ||
    NAMES.test(words) ||
    primaryKey.some(looksSecret) ||
    STORES.some(([pattern, telling]) => pattern.test(words) && telling.every(has))
  );
}
