// The tables and columns that these frameworks make, cut down to those that matter here.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { loadContract } from '../../src/contract/load.js';
import { createdWith, ENGINES, type EngineName, NEEDS } from '../engines/subjects.js';
import { countersign } from '../support/cli.js';
import { describeWith } from '../support/needs.js';
import { scratchFolder } from '../support/scratch.js';

/** `table(key, column, …)` for each table. */
const sqlOf = (tables: string) =>
  [...tables.matchAll(/([\w.]+)\((.*?)\)/g)]
    .map(([, name, columns = '']) => {
      const names = columns.split(', ').map((column) => `"${column}" VARCHAR(40)`);
      return `CREATE TABLE ${name} (${names.join(', ').replace(',', ' PRIMARY KEY,')});`;
    })
    .join('\n');

async function init(engine: EngineName, sql: string) {
  const db = await createdWith(engine, engine === 'mysql' ? sql.replaceAll('"', '`') : sql);
  const out = scratchFolder();
  const { stdout } = await countersign(['init', '--db', db, '--out', out]);
  const file = join(out, 'contract.yml');
  const { allowed_tables, rules } = (await loadContract(file)).semantic;
  const blocked = (table: string) =>
    rules.find((rule) => rule.table?.endsWith(`.${table}`))?.query_check?.blocked_columns?.join(' ') ?? '';
  const open = Object.fromEntries(
    allowed_tables.flatMap(({ tables }) => tables).map((table) => [table, blocked(table)]),
  );
  return { db, file, stdout, open };
}

it.each([
  [
    'Django',
    `auth_user(id, password, last_login, username, email) auth_group(id, name) django_session(session_key, session_data)
     authtoken_token(key, user_id) socialaccount_socialtoken(id, token) socialaccount_socialapp(id, client_id, secret, key)
     account_emailconfirmation(id, key) otp_totp_totpdevice(id, key) oauth2_provider_grant(id, code)`,
    { auth_user: 'password email', auth_group: '' },
  ],
  [
    'Rails with Devise',
    `users(id, email, encrypted_password, reset_password_token, reset_password_sent_at, current_sign_in_ip, unlock_token, otp_backup_codes, name)
     admins(id, password_digest) sessions(id, session_id, data) oauth_applications(id, uid, secret) solid_cache_entries(id, key, value)`,
    {
      users: 'email encrypted_password reset_password_token current_sign_in_ip unlock_token otp_backup_codes',
      admins: 'password_digest',
    },
  ],
  [
    'Laravel',
    `users(id, name, email, email_verified_at, password, remember_token, two_factor_secret, two_factor_recovery_codes)
     password_reset_tokens(email, token) password_resets(email, token) personal_access_tokens(id, token) sessions(id, payload)
     cache(key, value) jobs(id, queue, payload) failed_jobs(id, queue, payload) migrations(id, migration)`,
    { users: 'email password remember_token two_factor_secret two_factor_recovery_codes', migrations: '' },
  ],
  [
    'WordPress',
    `wp_users(ID, user_login, user_pass, user_email, user_activation_key) wp_usermeta(umeta_id, meta_key, meta_value)
     wp_options(option_id, option_name, option_value) wp_posts(ID, post_title, post_password) wp_postmeta(meta_id, meta_key, meta_value)
     wp_comments(comment_ID, comment_author_email, comment_author_IP) wp_woocommerce_api_keys(key_id, consumer_key)`,
    {
      wp_users: 'user_pass user_email user_activation_key',
      wp_posts: 'post_password',
      wp_postmeta: '',
      wp_comments: 'comment_author_email comment_author_IP',
    },
  ],
  [
    'a schema whose words run together',
    'users(id, accesstoken, hashedpassword, clientsecret, secretkey, pass_hash, pwhash, secretary, inputtokens)',
    { users: 'accesstoken hashedpassword clientsecret secretkey pass_hash pwhash' },
  ],
  [
    'an ordinary firm, whose names only look like it',
    'training_sessions(id, topic) jobs(id, title) options(id, label) usage(id, input_tokens, token_id) people(ssn, name) invites(invite_token, name)',
    { training_sessions: '', jobs: '', options: '', usage: '', people: 'ssn' },
  ],
])('init closes the secrets of %s', async (_, tables, open) => {
  expect((await init('sqlite', sqlOf(tables))).open).toEqual(open);
});

describeWith(NEEDS.postgres, 'init on Supabase', () => {
  it('leaves out its sign-in and its vault, and views of them', async () => {
    const tables =
      'auth.users(id, encrypted_password) auth.flow_state(id, auth_code) vault.secrets(id, secret) profiles(id, bio)';
    const sql = `CREATE SCHEMA auth; CREATE SCHEMA vault; ${sqlOf(tables)} CREATE VIEW members AS SELECT id FROM auth.users`;
    expect((await init('postgres', sql)).open).toEqual({ profiles: '' });
  });
});

for (const engine of ENGINES)
  describeWith(NEEDS[engine], `init on ${engine}`, () => {
    it('lets no secret be read or written as it stands, and says what it closed and how to open it', async () => {
      const { db, file, stdout, open } = await init(
        engine,
        `${sqlOf('accounts(id, password_hash, api_token, ssn, city) api_tokens(token, note) shops(id, city)')}
         CREATE TABLE calls (id INTEGER PRIMARY KEY, made_with VARCHAR(40), FOREIGN KEY (made_with) REFERENCES api_tokens (token));
         CREATE VIEW logins AS SELECT password_hash AS h FROM accounts; CREATE VIEW notes AS SELECT note FROM api_tokens;
         CREATE VIEW cities AS SELECT city FROM accounts`,
      );
      expect(open).toEqual({
        accounts: 'password_hash api_token ssn',
        shops: '',
        calls: 'made_with',
        cities: '',
      });
      expect(stdout).toMatch(
        /add it to allowed_tables.*api_tokens.*remove it from blocked_columns.*password_hash/s,
      );
      const query = (sql: string) => countersign(['query', '--contract', file, '--db', db, sql]);
      expect(await query('SELECT city FROM cities')).toMatchObject({ status: 0, stderr: '' });
      expect((await query('SELECT password_hash FROM accounts')).status).toBe(1);
      expect(readFileSync(file, 'utf8')).toMatch(/# +- name: update_shops/);
    });
  });
