import { SetupError } from './setup-error.js';

const LOOPBACK = ['localhost', '127.0.0.1', '[::1]'];

/** The URL of a service that we trust or send secrets to. The error does not quote it. */
export function secureUrl(text: string, what: string): URL {
  const url = URL.parse(text);
  const isSecure =
    url?.protocol === 'https:' || (url?.protocol === 'http:' && LOOPBACK.includes(url.hostname));
  if (url && isSecure && url.username === '' && url.password === '') return url;
  throw new SetupError(`${what} must be an https:// URL (or http:// on loopback), with no password.`);
}
