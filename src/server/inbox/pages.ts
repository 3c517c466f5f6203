import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { serveStatic } from '@hono/node-server/serve-static';
import type { Hono } from 'hono';
import { packagePath } from '../../common/package.js';
import type { Env, Exchange } from '../http/context.js';

const ROOT = packagePath('dist', 'inbox');
const PAGES = ['/', '/entries/:id', '/history', '/log', '/summary', '/contract', '/sign-in'];

/** The page holds no data, so it needs no credential. */
export function addPages(app: Hono<Env>): void {
  app.on('GET', PAGES, serveStatic({ root: ROOT, path: 'index.html' }));
  app.get('/licenses.md', serveStatic({ root: ROOT }));
  app.get(
    '/assets/:file',
    serveStatic<Env>({
      root: ROOT,
      // Each has its hash in its name.
      onFound: (_path, c) =>
        void c.env.outgoing.setHeader('Cache-Control', 'public, max-age=31536000, immutable'),
    }),
  );
}

/** A person who follows a wrong link gets the inbox, which says so and leads back. Null for a program. */
export async function missingPage(c: Exchange): Promise<Response | null> {
  const { method, path } = c.req;
  if (method !== 'GET' || path.startsWith('/api/') || !c.req.header('accept')?.startsWith('text/html'))
    return null;
  return c.html(await readFile(join(ROOT, 'index.html'), 'utf8'), 404);
}
