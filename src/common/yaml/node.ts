/** Keys and list positions, from a file's root down to one value. */
export type Path = readonly (string | number)[];

export type YamlNode = YamlScalar | YamlList | YamlMap;

interface Placed {
  /** Where it starts in the file's text, or -1 if it came from no text. */
  readonly offset: number;
}

/** A scalar keeps its text, so `No` and `1.10` are a name to one reader, and false and 1.1 to another. */
export interface YamlScalar extends Placed {
  readonly kind: 'scalar';
  readonly text: string;
  /** What YAML 1.1 takes it for. A date with no time is `text`. */
  readonly type: 'text' | 'null' | 'boolean' | 'number' | 'timestamp';
}

export interface YamlList extends Placed {
  readonly kind: 'list';
  readonly items: readonly YamlNode[];
}

export interface YamlMap extends Placed {
  readonly kind: 'map';
  /** Merge keys are already applied. */
  readonly entries: ReadonlyMap<string, YamlEntry>;
}

export interface YamlEntry extends Placed {
  readonly value: YamlNode;
}

export const NOTHING: YamlScalar = { kind: 'scalar', text: '', type: 'null', offset: -1 };

export const isNull = (node: YamlNode): boolean => node.kind === 'scalar' && node.type === 'null';

export function describeNode(node: YamlNode): string {
  if (node.kind !== 'scalar') return `a ${node.kind}`;
  return node.type === 'null' ? 'nothing' : quoted(node.text);
}

/** A user's text for a message: on one line, and short. */
export function quoted(text: string): string {
  return JSON.stringify(text.length > 80 ? `${text.slice(0, 80)}…` : text);
}
