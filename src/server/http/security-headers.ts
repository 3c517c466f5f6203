import type { MiddlewareHandler } from 'hono';
import { secureHeaders } from 'hono/secure-headers';
import type { Env } from './context.js';

const SELF = ["'self'"];
const NONE = ["'none'"];

export const securityHeaders = (origin: string): MiddlewareHandler<Env> =>
  secureHeaders({
    contentSecurityPolicy: {
      defaultSrc: NONE,
      scriptSrc: SELF,
      styleSrc: SELF,
      fontSrc: SELF,
      imgSrc: SELF,
      connectSrc: SELF,
      baseUri: NONE,
      formAction: NONE,
      frameAncestors: NONE,
    },
    // Under `no-referrer` a browser sends `Origin: null` with the page's own POSTs.
    referrerPolicy: 'same-origin',
    strictTransportSecurity: origin.startsWith('https:') && 'max-age=31536000',
    xFrameOptions: 'DENY',
  });

/** Set before the handler runs, so that a handler's own header replaces it. */
export const notStored: MiddlewareHandler<Env> = (c, next) => {
  c.env.outgoing.setHeader('Cache-Control', 'no-store');
  return next();
};
