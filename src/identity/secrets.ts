import { hash, randomBytes } from 'node:crypto';

/** A prefix lets a secret scanner, or a person, tell what has leaked. */
export const SECRET_PREFIX = { token: 'cst_', link: 'csl_', session: 'css_' } as const;

export const newSecret = (kind: keyof typeof SECRET_PREFIX): string =>
  `${SECRET_PREFIX[kind]}${randomBytes(32).toString('hex')}`;

/** 256 random bits cannot be guessed, so a fast hash with no salt is enough. */
export const hashOfSecret = (secret: string): string => hash('sha256', secret);
