import { type Codec, UnfitValue } from './codec.js';

export const hexBytes = (value: Uint8Array): string =>
  `\\x${Buffer.from(value.buffer, value.byteOffset, value.byteLength).toString('hex')}`;

export const bytes: Codec = {
  normal(value, { type }) {
    if (typeof value !== 'string' || !/^\\x[\da-f]*$/i.test(value) || value.length % 2 === 1)
      throw new UnfitValue('must be bytes in hexadecimal, as in \\xc0ffee');
    const size = value.length / 2 - 1;
    const [, varies, declared] = /^(var)?binary\((\d+)\)/i.exec(type.name) ?? [];
    if (declared && (varies ? size > Number(declared) : size !== Number(declared)))
      throw new UnfitValue(`would be cut or padded: its column keeps ${declared} bytes`);
    return value.toLowerCase();
  },
  parameter: (value) => Buffer.from(String(value).slice(2), 'hex'),
};
