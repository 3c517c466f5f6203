import { z } from 'zod';
import { suggest } from '../../common/fuzzy/nearest.js';
import type { Identity } from '../../identity/identity.js';
import { admit } from '../http/admit.js';
import type { Exchange } from '../http/context.js';
import { HttpError } from '../http/http-error.js';
import { readExactJson, readJson } from '../http/read-json.js';
import type { Site } from '../site.js';
import type { AnswerName } from './answer-schemas.js';

type Access = 'public' | 'any' | 'reviewer';

/** One row of the table from which both the router and the OpenAPI description are made. */
export interface Route {
  readonly method: 'GET' | 'POST' | 'DELETE';
  readonly path: string;
  /** `any` is any valid credential. */
  readonly access: Access;
  readonly operationId: string;
  readonly summary: string;
  readonly query?: z.ZodObject;
  readonly body?: z.ZodType;
  readonly answer: AnswerName | 'events' | 'csv' | 'nothing';
  serve(c: Exchange, site: Site): Promise<Response>;
}

interface Definition<Who extends Access, Query extends z.ZodObject, Body extends z.ZodType>
  extends Omit<Route, 'serve'> {
  readonly access: Who;
  readonly query?: Query;
  readonly body?: Body;
  /** Anything but a `Response` is sent as JSON. */
  handle(request: {
    readonly c: Exchange;
    readonly site: Site;
    readonly caller: Who extends 'public' ? null : Identity;
    readonly query: z.output<Query>;
    readonly body: z.output<Body>;
  }): object | Promise<object>;
}

export function route<Who extends Access, Query extends z.ZodObject, Body extends z.ZodType>({
  handle,
  ...described
}: Definition<Who, Query, Body>): Route {
  const access: Access = described.access;
  const { query, body } = described;
  // No public route takes a number, and a stranger should not be able to have a megabyte of them checked.
  const read = access === 'public' ? readJson : readExactJson;
  return {
    ...described,
    async serve(c, site) {
      const caller = access === 'public' ? null : await admit(c, site, access);
      if (caller) refuseStrayParameters(c, query);
      const given = Object.entries(c.req.query()).filter(([, value]) => value !== '');
      const request = {
        c,
        site,
        caller,
        query: query && checked(query, Object.fromEntries(given)),
        body: body && checked(body, (await read(c, site.limits.maxBodyBytes)) ?? {}),
      };
      const answer = await handle(request as Parameters<typeof handle>[0]);
      return answer instanceof Response ? answer : c.json(answer);
    },
  };
}

/** One that was ignored would pass for a filter that matched everything. */
function refuseStrayParameters(c: Exchange, query: z.ZodObject | undefined): void {
  const known = Object.keys(query?.shape ?? {});
  for (const [name, values] of Object.entries(c.req.queries())) {
    const remedy = known.length > 0 ? suggest(name, known) : 'This route takes none.';
    if (!known.includes(name))
      throw new HttpError(
        400,
        'invalid-request',
        `Unknown parameter ${JSON.stringify(name.slice(0, 100))}. ${remedy}`,
      );
    if (values.length > 1)
      throw new HttpError(400, 'invalid-request', `${name} is given twice. Give it once.`);
  }
}

function checked(schema: z.ZodType, input: unknown): unknown {
  const parsed = schema.safeParse(input);
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.map(({ path, message }) =>
    path.length > 0 ? `${z.core.toDotPath(path)}: ${message}` : message,
  );
  throw new HttpError(400, 'invalid-request', faults.join('; '));
}

export const pageSize = z.coerce.number().int().min(1).max(200).default(50);

export const instant = z.iso.datetime({
  offset: true,
  error: 'expected an instant, such as 2026-09-04T09:00:00Z',
});

export const idOf = (c: Exchange): string => c.req.param('id') ?? '';
