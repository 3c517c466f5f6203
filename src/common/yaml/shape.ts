import type { JsonObject } from '../json.js';
import { describeNode, type YamlNode } from './node.js';
import type { YamlFile } from './yaml-file.js';

/** How one kind of value is read from a file, and how editors are told of it. */
export interface Shape<T> {
  /** On a fault it reports it and returns a placeholder, so that one pass finds them all. */
  read(node: YamlNode, at: Cursor): T;
  readonly schema: JsonObject;
}

export type ValueOf<S> = S extends Shape<infer T> ? T : never;

/** The place in a file that is being read. */
export class Cursor {
  readonly path: (string | number)[] = [];

  constructor(readonly file: YamlFile) {}

  read<T>(step: string | number, shape: Shape<T>, node: YamlNode): T {
    this.path.push(step);
    const value = shape.read(node, this);
    this.path.pop();
    return value;
  }

  within(...below: (string | number)[]): Cursor {
    const cursor = new Cursor(this.file);
    cursor.path.push(...this.path, ...below);
    return cursor;
  }

  /** Reports a fault here, or `below` here. */
  fault(message: string, remedy: string, ...below: (string | number)[]): void {
    this.file.report([...this.path, ...below], message, remedy);
  }

  expected(what: string, node: YamlNode, remedy: string): void {
    const hasNoBreakSpace = node.kind === 'scalar' && /(?:^-|:)\u00a0/.test(node.text);
    this.fault(
      `Expected ${what}, but found ${describeNode(node)}.`,
      hasNoBreakSpace ? 'Replace its no-break spaces (U+00A0) with ordinary ones.' : remedy,
    );
  }
}

/** Reads a whole file. The value is sound only if `file.throwIfFaulty()` then passes. */
export function readShape<T>(file: YamlFile, shape: Shape<T>): T {
  return shape.read(file.root, new Cursor(file));
}

/** `shape`, with a further check or conversion. `schema` tells editors what the check demands. */
export function refine<T, U>(
  shape: Shape<T>,
  convert: (value: T, at: Cursor) => U,
  schema?: JsonObject,
): Shape<U> {
  return { read: (node, at) => convert(shape.read(node, at), at), schema: { ...shape.schema, ...schema } };
}

/** `shape`, with a further check that only reports. */
export function checked<T>(
  shape: Shape<T>,
  check: (value: T, at: Cursor) => void,
  schema?: JsonObject,
): Shape<T> {
  return refine(
    shape,
    (value, at) => {
      check(value, at);
      return value;
    },
    schema,
  );
}
