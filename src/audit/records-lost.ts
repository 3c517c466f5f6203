export const recordsLost = (count: number): string =>
  count === 1
    ? '1 audit record of a read or refusal was not stored, and is lost.'
    : `${count} audit records of reads or refusals were not stored, and are lost.`;
