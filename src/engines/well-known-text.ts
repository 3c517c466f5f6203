const SHAPES = [
  'POINT',
  'LINESTRING',
  'POLYGON',
  'MULTIPOINT',
  'MULTILINESTRING',
  'MULTIPOLYGON',
  'GEOMETRYCOLLECTION',
];
const AXES = ['', ' Z', ' M', ' ZM'];

/** A geometry in ISO well-known binary, as text such as `POINT (1 2)`. */
export function wellKnownText(bytes: Uint8Array): string {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  let offset = 0;
  const advance = (size: number): number => {
    offset += size;
    return offset - size;
  };

  const geometry = (named: boolean): string => {
    const littleEndian = view.getUint8(advance(1)) === 1;
    const integer = (): number => view.getUint32(advance(4), littleEndian);
    const code = integer();
    const shape = SHAPES[(code % 1000) - 1];
    const axes = AXES[Math.floor(code / 1000)] ?? '';
    const point = (): string =>
      Array.from(`XY${axes.trim()}`, () => view.getFloat64(advance(8), littleEndian)).join(' ');
    const list = (item: () => string): string => `(${Array.from({ length: integer() }, item).join(', ')})`;

    let body: string;
    if (shape === 'POINT') body = `(${point()})`;
    else if (shape === 'LINESTRING') body = list(point);
    else if (shape === 'POLYGON') body = list(() => list(point));
    else body = list(() => geometry(shape === 'GEOMETRYCOLLECTION'));
    if (/^\((?:NaN ?)*\)$/.test(body)) body = 'EMPTY';
    return named ? `${shape}${axes} ${body}` : body;
  };
  return geometry(true);
}
