import { bodyLimit } from 'hono/body-limit';
import { keepDigits, numeralsOf, wouldBeRounded } from '../../common/exact-json.js';
import type { Exchange } from './context.js';
import { HttpError } from './http-error.js';

// Otherwise a byte of another encoding would reach the database as U+FFFD.
const UTF8 = new TextDecoder('utf-8', { fatal: true });

/** The request's body, or undefined if it is empty. A number that parsing would round keeps its digits. */
export const readJson = async (c: Exchange, maxSize: number): Promise<unknown> =>
  parsed(keepDigits(await readText(c, maxSize)));

/** As `readJson`, but it refuses a number that parsing would round. */
export async function readExactJson(c: Exchange, maxSize: number): Promise<unknown> {
  const text = await readText(c, maxSize);
  const body = parsed(text);
  if (numeralsOf(text).some(wouldBeRounded))
    throw invalid('A number has more digits than a JSON number keeps: send it as a string.');
  return body;
}

async function readText(c: Exchange, maxSize: number): Promise<string> {
  const onError = (): never => {
    throw new HttpError(413, 'body-too-large', `A body is at most ${maxSize} bytes (--max-body-bytes).`);
  };
  // Counting costs a stream, so it is kept for a body that does not state its length.
  if (c.req.header('transfer-encoding')) await bodyLimit({ maxSize, onError })(c, async () => {});
  else if (Number(c.req.header('content-length')) > maxSize) onError();
  try {
    return UTF8.decode(await c.req.arrayBuffer());
  } catch {
    throw invalid('The body is not whole UTF-8 text. Send JSON in UTF-8, uncompressed.');
  }
}

function parsed(text: string): unknown {
  try {
    return text === '' ? undefined : JSON.parse(text);
  } catch {
    throw invalid('The body is not valid JSON.');
  }
}

const invalid = (message: string): HttpError => new HttpError(400, 'invalid-request', message);
