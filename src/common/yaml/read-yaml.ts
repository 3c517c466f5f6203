import { type Event, parseEvents, YAMLException } from 'js-yaml';
import type { Json } from '../json.js';
import { Composer } from './compose.js';
import { type Fault, InvalidFileError } from './fault.js';
import { MAX_DEPTH, MAX_FILE_BYTES, MAX_JSON_BYTES } from './limits.js';
import { NOTHING } from './node.js';
import { readText } from './read-text.js';
import { toJson } from './values.js';
import { YamlFile } from './yaml-file.js';

/** Reads a YAML or JSON file. Rejects with an `InvalidFileError` if it is neither. */
export async function readYaml(file: string): Promise<YamlFile> {
  return parseYaml(await readText(file), file);
}

/** Throws an `InvalidFileError` unless `source` is one YAML or JSON document. */
export function parseYaml(source: string, file: string): YamlFile {
  const text = source.replace(/^\uFEFF/, '');
  const lines = new YamlFile(file, NOTHING, text);
  const faults: Fault[] = [];
  const complain = (offset: number, message: string, remedy: string): void => {
    faults.push({ file, line: lines.lineAt(offset), path: [], message, remedy });
  };

  let events: Event[] = [];
  try {
    if (text.length <= MAX_FILE_BYTES) events = parseEvents(text, { maxDepth: MAX_DEPTH });
    else
      complain(
        -1,
        `The text is larger than ${MAX_FILE_BYTES / 2 ** 20} MiB.`,
        'Split it into smaller files.',
      );
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    const offset = error.mark?.position ?? -1;
    complain(offset, `This is not valid YAML or JSON: ${error.reason}.`, syntaxRemedy(error.reason, text));
  }
  const root = new Composer(text, events, complain).compose();
  if (faults.length > 0) throw new InvalidFileError(faults);
  return lines.rootedAt(root);
}

/** Plain data from a YAML or JSON file that needs no line numbers. Large `.json` files are quick. */
export async function readData(file: string): Promise<Json> {
  if (!/\.json$/i.test(file)) return toJson((await readYaml(file)).root);
  const text = await readText(file, MAX_JSON_BYTES);
  try {
    return JSON.parse(text);
  } catch {
    // The YAML parser names the line, and passes a trailing comma.
    return toJson(parseYaml(text, file).root);
  }
}

function syntaxRemedy(reason: string, text: string): string {
  if (/tab/.test(reason)) return 'Indent with spaces.';
  if (/alias/.test(reason)) return 'Put quotes around a value that starts with *, as in ["*"].';
  if (/depth/i.test(reason)) return `Nest no deeper than ${MAX_DEPTH} levels.`;
  if (/^\s*```/.test(text.slice(0, 100))) return 'Remove the ``` lines around it.';
  if (/(?:^|[:-])\u00a0/m.test(text)) return 'Replace its no-break spaces (U+00A0) with ordinary ones.';
  if (/^ *\t/m.test(text) && /end of the stream|indentation/.test(reason))
    return 'Indent with spaces, not tabs.';
  if (/^[ \t]*\/\//m.test(text)) return 'Start a comment with #, not //.';
  return 'Check the indentation, brackets and quotes up to this line, and quote text that holds ": ".';
}
