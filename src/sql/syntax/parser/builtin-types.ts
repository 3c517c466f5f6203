import type { Cursor } from './cursor.js';

export function isBuiltinType(p: Cursor, name: string): boolean {
  const { builtinTypes } = p.spec.vocabulary;
  return builtinTypes === 'any' || builtinTypes.has(name);
}

export function isBuiltinInQuotes(p: Cursor, key: string): boolean {
  const { quotedBuiltinTypes } = p.spec.vocabulary;
  return quotedBuiltinTypes === 'all' ? isBuiltinType(p, key) : quotedBuiltinTypes.has(key);
}
