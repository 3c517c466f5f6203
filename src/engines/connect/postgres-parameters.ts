import {
  COUNT,
  type Given,
  notHonoured,
  oneOf,
  readParameters,
  TRUE_OR_FALSE,
  type UrlParameter,
  WHOLE_NUMBER,
} from './parameters.js';
import { type ServerUrl, UrlError } from './server-url.js';

const TLS_VERSION = oneOf('TLSv1', 'TLSv1.1', 'TLSv1.2', 'TLSv1.3');
const METHOD = '(?:password|md5|gss|sspi|scram-sha-256|oauth|none)';
const METHODS = {
  pattern: new RegExp(`^(?:${METHOD}(?:,${METHOD})*|!${METHOD}(?:,!${METHOD})*)$`),
  inWords: 'a list of password, md5, scram-sha-256 and none, with ! before all or none of them',
};

/** Every parameter that a PostgreSQL URL may hold. */
export const POSTGRES_PARAMETERS = {
  // libpq's.
  host: { variable: 'PGHOST' },
  hostaddr: { variable: 'PGHOSTADDR' },
  port: { variable: 'PGPORT' },
  dbname: { variable: 'PGDATABASE' },
  user: { variable: 'PGUSER' },
  password: { variable: 'PGPASSWORD' },
  passfile: { variable: 'PGPASSFILE' },
  require_auth: { variable: 'PGREQUIREAUTH', takes: METHODS },
  channel_binding: {
    variable: 'PGCHANNELBINDING',
    also: ['channelBinding'],
    takes: oneOf('disable', 'prefer', 'require'),
  },
  connect_timeout: {
    variable: 'PGCONNECT_TIMEOUT',
    also: ['connectTimeout', 'loginTimeout'],
    takes: WHOLE_NUMBER,
  },
  client_encoding: { takes: { pattern: /^(?:utf-?8|unicode|auto)$/i, inWords: 'UTF8' } },
  options: { variable: 'PGOPTIONS' },
  application_name: { variable: 'PGAPPNAME', also: ['ApplicationName'] },
  fallback_application_name: {},
  keepalives: { also: ['tcpKeepAlive'], takes: TRUE_OR_FALSE },
  keepalives_idle: { takes: WHOLE_NUMBER },
  sslmode: {
    variable: 'PGSSLMODE',
    takes: oneOf('disable', 'allow', 'prefer', 'require', 'verify-ca', 'verify-full', 'no-verify'),
  },
  ssl: { takes: oneOf('true', 'false', '1', '0', 'require', 'no-verify') },
  requiressl: { variable: 'PGREQUIRESSL', takes: oneOf('0', '1') },
  sslnegotiation: { variable: 'PGSSLNEGOTIATION', takes: oneOf('postgres', 'direct') },
  sslrootcert: { variable: 'PGSSLROOTCERT' },
  sslcrl: { variable: 'PGSSLCRL' },
  sslcert: { variable: 'PGSSLCERT' },
  sslkey: { variable: 'PGSSLKEY' },
  sslpassword: {},
  sslcertmode: { variable: 'PGSSLCERTMODE', takes: oneOf('disable', 'allow') },
  sslsni: { variable: 'PGSSLSNI', takes: oneOf('0', '1') },
  sslcompression: { takes: oneOf('0') },
  ssl_min_protocol_version: { variable: 'PGSSLMINPROTOCOLVERSION', takes: TLS_VERSION },
  ssl_max_protocol_version: { variable: 'PGSSLMAXPROTOCOLVERSION', takes: TLS_VERSION },
  gssencmode: { variable: 'PGGSSENCMODE', takes: oneOf('disable', 'prefer') },
  load_balance_hosts: { variable: 'PGLOADBALANCEHOSTS', takes: oneOf('disable') },
  target_session_attrs: {
    variable: 'PGTARGETSESSIONATTRS',
    takes: oneOf('any', 'read-write', 'read-only', 'primary', 'standby', 'prefer-standby'),
  },
  // Prisma's, JDBC's and node-postgres's.
  schema: {},
  currentSchema: {},
  sslaccept: { takes: oneOf('strict', 'accept_invalid_certs') },
  pgbouncer: { takes: TRUE_OR_FALSE },
  prepareThreshold: { takes: oneOf('0') },
  connection_limit: { takes: COUNT },
  uselibpqcompat: { takes: oneOf('true') },
  // Supabase's labels, which ask for nothing.
  supa: {},
  workaround: { takes: oneOf('supabase-pooler.vercel') },
} satisfies Record<string, UrlParameter>;

export type PostgresParameters = Given<typeof POSTGRES_PARAMETERS>;

/** Each would have libpq connect elsewhere, or check more. */
const UNHONOURED_VARIABLES = ['PGSERVICE', 'PGREQUIREPEER', 'PGSSLCRLDIR'];

/** As in libpq, a parameter wins over the same part of the URL, and that over its variable. */
export function postgresParameters({
  user,
  password,
  hosts,
  database,
  parameters,
}: ServerUrl): PostgresParameters {
  const variable = UNHONOURED_VARIABLES.find((name) => process.env[name]);
  if (variable)
    throw new UrlError(`is read with ${variable} set, which Countersign does not honour. Unset it.`);
  const parts = Object.entries({
    user,
    password,
    dbname: database,
    host: hosts.map(({ host }) => host).join(),
    port: hosts.map(({ port }) => port).join(),
  });
  return readParameters(POSTGRES_PARAMETERS, [...parts.filter(([, value]) => value !== ''), ...parameters]);
}

const HARMLESS_SETTINGS = [
  // Who reads, and where names are looked up.
  /^(?:role|search_path|application_name|row_security|client_min_messages)$/,
  // The planner, and the use of resources.
  /^(?:enable_|jit|max_parallel_|tcp_|temp_)|_(?:timeout|mem|cost)$|^(?:plan_cache_mode|effective_cache_size)$/,
  // The gateway sets these itself wherever they matter.
  /^(?:timezone|datestyle|intervalstyle|bytea_output|extra_float_digits|client_encoding|synchronous_commit)$/,
  /^(?:standard_conforming_strings|transform_null_equals|default_transaction_\w+)$/,
  // An application's own, as row-level security reads.
  /^(?!countersign\.)\w+\./,
  // The proxies of Neon and Supabase find the database by these.
  /^(?:endpoint|project|reference)$/,
];

/** The server's command line. A setting that could change a value or lift a check is refused. */
export function startupOptions({ options = '', schema, currentSchema }: PostgresParameters): string {
  // Most URL builders write a space as a plus.
  const spaced = options.replace(/(^|\+)-c\+/g, ' -c ').trim();
  const words: string[] = spaced.match(/(?:\\.|[^\s\\])+/gs) ?? [];
  for (const word of words.filter((each) => each !== '-c')) {
    const [written = ''] = word.replace(/^(?:-c|--)/, '').split('=', 1);
    const name = written.replaceAll('-', '_').toLowerCase();
    if (!/^[a-z][\w.]*$/.test(name)) throw notHonoured(`the switch "${word.slice(0, 2)}" in its options`);
    if (!HARMLESS_SETTINGS.some((pattern) => pattern.test(name)))
      throw notHonoured(`the setting "${name}" in its options`);
  }
  const searchPath = schema ? `"${schema.replaceAll('"', '""')}"` : currentSchema;
  if (searchPath) words.push('-c', `search_path=${searchPath.replace(/[\s\\]/g, '\\$&')}`);
  return words.join(' ');
}
