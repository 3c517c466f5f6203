// SQLite runs on the event loop, so long work is done in slices that are small in bytes as well as in rows.

const SLICE_BYTES = 500_000;

export interface Sized {
  readonly size: number | null;
}

/** The first of these rows that make one slice. One that is larger than a slice goes alone. */
export function sliceOf<Row extends Sized>(rows: readonly Row[]): readonly Row[] {
  let bytes = 0;
  const tooMuch = rows.findIndex(({ size }) => {
    bytes += size ?? 0;
    return bytes > SLICE_BYTES;
  });
  return tooMuch === -1 ? rows : rows.slice(0, Math.max(1, tooMuch));
}
