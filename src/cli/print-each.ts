import { once } from 'node:events';

const CHUNK = 65_536;

/** Prints a stream of any length, waiting whenever the reader of standard output is behind. */
export async function printEach<Item>(
  items: AsyncIterable<Item>,
  textOf: (item: Item) => string,
): Promise<void> {
  let chunk = '';
  try {
    for await (const item of items) {
      chunk += textOf(item);
      if (chunk.length < CHUNK) continue;
      const hasRoom = process.stdout.write(chunk);
      chunk = '';
      if (!hasRoom) await once(process.stdout, 'drain');
    }
  } finally {
    process.stdout.write(chunk);
  }
}
