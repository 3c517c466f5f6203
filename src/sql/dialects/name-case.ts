// The ways in which engines change a name.
export const NOT_ASCII = /[^\0-\x7f]/;

export const asWritten = (name: string): string => name;

export const lowerCase = (name: string): string => name.toLowerCase();

export const upperCase = (name: string): string => name.toUpperCase();

export const lowerAscii = (name: string): string =>
  NOT_ASCII.test(name) ? name.replace(/[A-Z]+/g, lowerCase) : name.toLowerCase();

export function cutToBytes(name: string, bytes: number): string {
  if (name.length * 3 <= bytes) return name;
  return name.slice(0, new TextEncoder().encodeInto(name, new Uint8Array(bytes)).read);
}
