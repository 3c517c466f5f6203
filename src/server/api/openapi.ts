import { z } from 'zod';
import { VERSION } from '../../common/package.js';
import { CSRF_HEADER } from '../http/session-cookie.js';
import { ANSWERS, type AnswerName } from './answer-schemas.js';
import type { Route } from './route.js';

const SECURITY_SCHEMES = {
  bearer: { type: 'http', scheme: 'bearer', description: 'A stored token, or a JWT from the OIDC issuer' },
  cookie: {
    type: 'apiKey',
    in: 'cookie',
    name: 'countersign',
    description: 'Set by signIn, which may add the port to its name',
  },
  csrf: { type: 'apiKey', in: 'header', name: CSRF_HEADER, description: 'The csrfToken that signIn gave' },
};

const referenceTo = (name: string): string => `#/components/schemas/${name}`;
const jsonOf = (schema: object): object => ({ 'application/json': { schema } });
const answerOf = (description: string, name: AnswerName): object => ({
  description,
  content: jsonOf({ $ref: referenceTo(name) }),
});

function inputSchema(schema: z.ZodType): z.core.JSONSchema.BaseSchema {
  const { $schema: _dialect, ...converted } = z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' });
  return converted;
}

function answerSchemas(): object {
  const registry = z.registry<{ id: string }>();
  for (const [id, schema] of Object.entries(ANSWERS)) registry.add(schema, { id });
  const { schemas } = z.toJSONSchema(registry, { uri: referenceTo });
  return Object.fromEntries(
    Object.entries(schemas).map(([name, { $schema, $id, ...schema }]) => [name, schema]),
  );
}

function responsesOf({ method, path, access, answer }: Route): object {
  const ofEntry = path.includes(':id');
  const success = (): object => {
    if (answer === 'nothing') return { 204: { description: 'Done' } };
    if (answer === 'csv')
      return { 200: { description: 'Rows', content: { 'text/csv': { schema: { type: 'string' } } } } };
    if (answer !== 'events') return { 200: answerOf(answer, answer) };
    return {
      200: { description: 'Events', content: { 'text/event-stream': { schema: { type: 'string' } } } },
    };
  };
  return {
    ...success(),
    ...(access !== 'public' && { 401: answerOf('No valid credential', 'Error') }),
    ...(access === 'reviewer' && {
      403: answerOf("An agent's token, or a reviewer who may not do this", 'Error'),
    }),
    ...(ofEntry && { 404: answerOf('No such entry in this tenant', 'Error') }),
    ...(ofEntry && method === 'POST' && { 409: answerOf("The entry's state does not allow it", 'Error') }),
    default: answerOf('400 a bad request, 413 too large, 429 too many, 503 the Docket is down', 'Error'),
  };
}

function operationOf(route: Route): object {
  const { method, path, access, operationId, summary, query, body } = route;
  const inQuery = Object.entries((query && inputSchema(query).properties) ?? {});
  return {
    operationId,
    summary,
    security:
      access === 'public' ? [] : [{ bearer: [] }, { cookie: [], ...(method === 'POST' && { csrf: [] }) }],
    parameters: [
      ...(path.includes(':id')
        ? [{ name: 'id', in: 'path', required: true, schema: { type: 'string' } }]
        : []),
      ...inQuery.map(([name, schema]) => ({ name, in: 'query', schema })),
    ],
    ...(body && {
      requestBody: { required: !body.safeParse({}).success, content: jsonOf(inputSchema(body)) },
    }),
    responses: responsesOf(route),
  };
}

let described: object | undefined;

export function describeApi(routes: readonly Route[], origin: string): object {
  described ??= describe(routes);
  return { ...described, servers: [{ url: origin }] };
}

function describe(routes: readonly Route[]): object {
  const paths: Record<string, object> = {};
  for (const route of routes) {
    const path = route.path.replace(':id', '{id}');
    paths[path] = { ...paths[path], [route.method.toLowerCase()]: operationOf(route) };
  }
  return {
    openapi: '3.1.0',
    info: { title: 'Countersign', version: VERSION },
    paths,
    components: { schemas: answerSchemas(), securitySchemes: SECURITY_SCHEMES },
  };
}
