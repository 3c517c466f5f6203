export type Json = null | boolean | number | string | readonly Json[] | JsonObject;

export interface JsonObject {
  readonly [key: string]: Json;
}

export function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== 'object' || value === null) return false;
  // The last test admits an object made in another realm.
  const prototype = Object.getPrototypeOf(value);
  return prototype === Object.prototype || prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** The member of an object that has only this one. */
export const soleMember = (value: unknown, name: string): unknown =>
  isPlainObject(value) && Object.hasOwn(value, name) && Object.keys(value).length === 1
    ? value[name]
    : undefined;
