import { context, propagation, ROOT_CONTEXT, SpanKind, SpanStatusCode, trace } from '@opentelemetry/api';
import type { MiddlewareHandler } from 'hono';
import { tracer } from '../../common/span.js';
import type { Env } from '../http/context.js';

/** Programs poll these, and their spans would bury the rest. */
const UNTRACED = new Set(['/healthz', '/readyz', '/metrics']);

/** A span for each request, under the caller's `traceparent`. Like the log, it names the route and not the URL. */
export const requestSpan: MiddlewareHandler<Env> = async (c, next) => {
  if (UNTRACED.has(c.req.path)) return next();
  const { method } = c.req;
  const parent = propagation.extract(ROOT_CONTEXT, c.env.incoming.headers);
  const span = tracer.startSpan(method, { kind: SpanKind.SERVER }, parent);
  await context.with(trace.setSpan(parent, span), next);
  void c.var.served?.then(({ route, status, outcome, code }) => {
    span.updateName(`${method} ${route}`).setAttributes({
      'http.request.method': method,
      'http.route': route,
      'http.response.status_code': status,
      'countersign.outcome': outcome,
      'countersign.refusal.code': code,
    });
    if (status >= 500) span.setStatus({ code: SpanStatusCode.ERROR });
    span.end();
  });
};
