import { statSync } from 'node:fs';

/** Differs once a database file, or its write-ahead log, has been written to or replaced. */
export const fileStamp = (path: string): string =>
  [path, `${path}.wal`]
    .map((file) => {
      const stats = statSync(file, { bigint: true, throwIfNoEntry: false });
      return stats && [stats.ino, stats.size, stats.mtimeNs, stats.ctimeNs].join('-');
    })
    .join();
