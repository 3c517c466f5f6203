// The Pagila sample database, loaded and questioned through the `psql` program.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { findProgram } from './local-servers.js';
import { type Need, sharedData, sharedPath } from './needs.js';
import { freshPostgres, postgresServer } from './servers.js';

const program = findProgram('psql');

export const pagilaNeeds: Need[] = [
  sharedData('samples', 'pagila'),
  postgresServer,
  { present: program !== undefined, remedy: "install PostgreSQL's psql" },
];

async function runPsql(url: string, args: string[]) {
  const { stdout } = await promisify(execFile)(
    program ?? 'psql',
    ['--no-psqlrc', '--quiet', '--set=ON_ERROR_STOP=1', `--dbname=${url}`, ...args],
    { env: { ...process.env, PGTZ: 'UTC', PGDATESTYLE: 'ISO' }, maxBuffer: 2 ** 26 },
  );
  return stdout;
}

/** What `psql` prints for a query: the names of its columns, then its rows. */
export async function psql(url: string, sql: string) {
  const format = ['--no-align', '--field-separator=\t', '--pset=footer=off', '--pset=null=NULL'];
  const printed = await runPsql(url, [...format, `--command=${sql}`]);
  return printed
    .split('\n')
    .slice(0, -1)
    .map((line) => line.split('\t'));
}

/** Builds a new PostgreSQL database, and returns its owner's URL. */
export async function pagilaOnPostgres() {
  const url = await freshPostgres();
  const files = ['schema', 'data'].map((part) => sharedPath('samples', 'pagila', `pagila-${part}.sql`));
  await runPsql(url, [...files.map((file) => `--file=${file}`), '--command=ANALYZE']);
  return url;
}

/** The URL of a new role that can only read. */
export async function pagilaReader(owner: string) {
  const url = new URL(owner);
  [url.username, url.password] = [`${url.pathname.slice(1)}_reader`, 'pagila'];
  await psql(
    owner,
    `CREATE ROLE ${url.username} LOGIN PASSWORD 'pagila'; GRANT SELECT ON ALL TABLES IN SCHEMA public TO ${url.username}`,
  );
  return url.href;
}
