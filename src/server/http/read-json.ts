import { bodyLimit } from 'hono/body-limit';
import type { Exchange } from './context.js';
import { HttpError } from './http-error.js';

/** The request's body, or undefined if it is empty. */
export async function readJson(c: Exchange, maxSize: number): Promise<unknown> {
  const onError = (): never => {
    throw new HttpError(413, 'body-too-large', `A body is at most ${maxSize} bytes (--max-body-bytes).`);
  };
  // Counting costs a stream, so it is kept for a body that does not state its length.
  if (c.req.header('transfer-encoding')) await bodyLimit({ maxSize, onError })(c, async () => {});
  else if (Number(c.req.header('content-length')) > maxSize) onError();
  try {
    const text = await c.req.text();
    return text === '' ? undefined : JSON.parse(text);
  } catch {
    throw new HttpError(400, 'invalid-request', 'The body is not valid JSON.');
  }
}
