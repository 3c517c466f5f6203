// Only conformance runs need Ajv, so the build bundles it into this file.
import { Ajv2020 } from 'ajv/dist/2020.js';
import formats from 'ajv-formats';

export const createValidator = (): Ajv2020 =>
  formats.default(new Ajv2020({ strict: false, allErrors: true }));
