import { z } from 'zod';
import { whenSet } from '../../common/collections.js';
import type { Json, JsonObject } from '../../common/json.js';
import { type ListedDimension, MetricRefusal } from '../../metrics/index.js';
import { answer, defineTool } from '../define-tool.js';
import type { ReadContext } from '../reads/read-context.js';
import type { Tool } from '../tool.js';
import { refusalOf, standpointOf } from './compiling.js';
import { names, optionalText, SHOWN } from './request-schema.js';

const MOST_LISTED = 1000;

const input = z.object({ metrics: names, search: optionalText, via: names });
const shown = {
  type: 'object',
  properties: { metrics: SHOWN.names, search: SHOWN.text },
  required: ['metrics'],
};

export function listDimensionsTool(context: ReadContext): Tool {
  return defineTool({
    name: 'list_dimensions',
    description: 'List what these metrics can be grouped and filtered by.',
    readOnly: true,
    input,
    shown,
    async run(request) {
      try {
        const found = context.layer.compiler.dimensions(request, await standpointOf(context));
        return answer({
          dimensions: found.slice(0, MOST_LISTED).map(dimensionJson),
          ...(found.length > MOST_LISTED && {
            note: `These are the first ${MOST_LISTED} of ${found.length} dimensions. Pass search to see others.`,
          }),
        });
      } catch (error) {
        if (!(error instanceof MetricRefusal)) throw error;
        return refusalOf(error, 'list_dimensions');
      }
    },
  });
}

export function dimensionJson({
  name,
  type,
  description,
  grains = [],
  via = [],
}: ListedDimension): JsonObject {
  return { name, type, ...whenSet<Json>({ description, grains, via }) };
}
