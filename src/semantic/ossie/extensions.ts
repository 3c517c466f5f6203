import type { Json, JsonObject } from '../../common/json.js';
import {
  formatFault,
  type OnUnknownKey,
  object,
  optional,
  readShape,
  record,
  suggest,
  withDefault,
  yamlFromValue,
} from '../../common/yaml/index.js';
import type { Draft } from '../importing/draft.js';
import { isMap, mapsOf, textOf } from '../importing/loose.js';
import type { Convention, MetricImpact } from '../model.js';
import { entryShapes, type Governance, listOf } from '../yaml/shapes.js';

const GOVERNANCE_VENDOR = 'AGENTIC_DATA_CONTRACTS';

const isGovernance = ({ vendor_name }: JsonObject): boolean =>
  textOf(vendor_name).toUpperCase() === GOVERNANCE_VENDOR;

function dataOf({ data = null }: JsonObject): Json {
  try {
    return typeof data === 'string' ? JSON.parse(data) : data;
  } catch {
    return data;
  }
}

export interface Extension {
  readonly metrics: Readonly<Record<string, Governance>> | null;
  readonly metric_impacts: readonly MetricImpact[];
  readonly decomposition_convention: Convention | null;
}

/** The model's governance extension. Throws an `InvalidFileError` if it breaks the yaml format's rules. */
export function readExtension(model: JsonObject, file: string, draft: Draft): Extension {
  const place = `${file}, ${GOVERNANCE_VENDOR} extension of "${textOf(model.name)}"`;
  const given = mapsOf(model.custom_extensions).filter(isGovernance).map(dataOf);
  if (!given.every(isMap))
    draft.warnings.push(`${place}: it was left out, since its data is not a JSON object.`);
  const yaml = yamlFromValue(Object.assign({}, ...given.filter(isMap)), place);
  const onUnknown: OnUnknownKey = (key, _value, at, known) => {
    const fault = {
      file: place,
      line: null,
      path: at.path,
      message: `Unknown key "${key}".`,
      remedy: suggest(key, known),
    };
    draft.warnings.push(formatFault(fault));
  };
  const shapes = entryShapes(onUnknown);
  const keys = {
    metrics: optional(record(shapes.governance)),
    metric_impacts: withDefault(listOf(shapes.impact), []),
    decomposition_convention: optional(shapes.defaultConvention),
  };
  const extension = readShape(yaml, object(keys, onUnknown));
  yaml.throwIfFaulty();
  const names = new Set(mapsOf(model.metrics).map(({ name }) => textOf(name)));
  for (const name of Object.keys(extension.metrics ?? {}))
    if (!names.has(name)) draft.warnings.push(`${place}: "${name}" is not a metric of this model.`);
  return extension;
}

/** Other vendors' extensions to the model, by vendor. */
export function vendorData(model: JsonObject): JsonObject {
  const others = mapsOf(model.custom_extensions).filter((extension) => !isGovernance(extension));
  return Object.fromEntries(others.map((extension) => [textOf(extension.vendor_name), dataOf(extension)]));
}

/** Every `ai_context` in the model, by kind and name. Warns of the extensions on its parts, which have no place. */
export function aiContext(model: JsonObject, keptJoins: readonly JsonObject[], draft: Draft): JsonObject {
  const datasets = mapsOf(model.datasets);
  const fields = datasets.flatMap((dataset) =>
    mapsOf(dataset.fields).map(
      (field): JsonObject => ({ ...field, name: `${textOf(dataset.name)}.${textOf(field.name)}` }),
    ),
  );
  const parts = { datasets, fields, relationships: keptJoins, metrics: mapsOf(model.metrics) };
  const extended = Object.values(parts)
    .flat()
    .filter((part) => mapsOf(part.custom_extensions).length > 0);
  if (extended.length > 0)
    draft.warnings.push(
      `The custom_extensions of these were left out: ${extended.map(({ name }) => name).join(', ')}.`,
    );
  const contexts = (entries: readonly JsonObject[]): JsonObject =>
    Object.fromEntries(
      entries.flatMap(({ name, ai_context }) =>
        name && ai_context
          ? [[textOf(name), isMap(ai_context) ? ai_context : { instructions: ai_context }]]
          : [],
      ),
    );
  return withoutEmpty(
    Object.entries({ models: [model], ...parts }).map(([kind, entries]) => [kind, contexts(entries)]),
  );
}

export const withoutEmpty = (entries: readonly (readonly [string, JsonObject])[]): JsonObject =>
  Object.fromEntries(entries.filter(([, value]) => Object.keys(value).length > 0));
