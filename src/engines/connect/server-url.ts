import { SetupError } from '../../common/setup-error.js';

export type ServerDialect = 'postgres' | 'mysql' | 'trino';

/** A server's URL in its parts, decoded. A part that is not given is empty. */
export interface ServerUrl {
  readonly dialect: ServerDialect;
  readonly isJdbc: boolean;
  readonly user: string;
  readonly password: string;
  readonly hosts: readonly { readonly host: string; readonly port: string }[];
  readonly database: string;
  readonly parameters: readonly (readonly [name: string, value: string])[];
}

/** It never quotes the URL or a value, since a malformed one can hide a password anywhere. */
export class UrlError extends SetupError {
  constructor(readonly fault: string) {
    super(`The database URL ${fault}`);
  }
}

// SQLAlchemy adds its driver to the scheme, and Rails names MySQL's.
const SCHEME =
  /^(jdbc:)?(?:(postgres(?:ql)?)|(trino)|mysql2?|mariadb)(?:\+(?:psycopg2?|asyncpg|pymysql|mysqldb))?:\/\/(.*)$/is;

const HOST = /^(?:\[([^\]]+)\]|([^:[\]]*))(?::(\d*))?$/;

/** Reads a URL by libpq's grammar, which has lists of hosts and no fragment. Null for another scheme. */
export function parseServerUrl(url: string): ServerUrl | null {
  const [, jdbc, postgres, trino, rest] = SCHEME.exec(url.trim()) ?? [];
  if (rest === undefined) return null;
  const dialect = postgres ? 'postgres' : trino ? 'trino' : 'mysql';
  const malformed = (): UrlError =>
    new UrlError(
      `is malformed. Write ${dialect}://USER:PASSWORD@HOST:PORT/NAME, and percent-encode any / ? # @ or % in the password.`,
    );
  const decoded = (text = ''): string => {
    try {
      if (!text.includes('%00')) return decodeURIComponent(text);
    } catch {}
    throw malformed();
  };

  const [beforePath = ''] = rest.split(/\/|\?[\w-]+=/, 1);
  const at = beforePath.lastIndexOf('@');
  const [, user, password = ''] = /^([^:]*)(?::(.*))?$/s.exec(rest.slice(0, Math.max(at, 0))) ?? [];
  const [, hosts = '', path = '', query = ''] =
    /^([^/?]*)(?:\/([^?]*))?(?:\?(.*))?$/s.exec(rest.slice(at + 1)) ?? [];
  // Each of these reads as well as a password that ended early.
  if (/^\d*[#?]/.test(password) || /[@#]/.test(hosts + path)) throw malformed();

  const plusIsSpace = jdbc !== undefined || dialect === 'mysql';
  return {
    dialect,
    isJdbc: jdbc !== undefined,
    user: decoded(user),
    password: decoded(password),
    hosts: hosts.split(',').map((place) => {
      const match = HOST.exec(place);
      if (!match) throw malformed();
      return { host: decoded(match[1] ?? match[2]), port: match[3] ?? '' };
    }),
    database: decoded(path),
    parameters: query
      .split('&')
      .filter((pair) => pair !== '')
      .map((pair) => {
        const [, name, value = ''] = /^([\w%.-]{1,60})=(.*)$/s.exec(pair) ?? [];
        if (name === undefined) throw malformed();
        const keepsPlus = !plusIsSpace || name === 'password';
        return [decoded(name), decoded(keepsPlus ? value : value.replaceAll('+', ' '))];
      }),
  };
}
