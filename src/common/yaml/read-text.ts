import { isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { messageOf } from '../setup-error.js';
import { InvalidFileError } from './fault.js';
import { MAX_FILE_BYTES } from './limits.js';

/** A user's UTF-8 file as text, without its byte order mark. Rejects with an `InvalidFileError`. */
export async function readText(file: string, maxBytes = MAX_FILE_BYTES): Promise<string> {
  const refusal = (message: string, remedy: string, line: number | null = null): Error =>
    new InvalidFileError([{ file, line, path: [], message, remedy }]);

  let bytes: Buffer | null = null;
  try {
    // A pipe states no size, so the read has a bound of its own.
    if ((await stat(file)).size <= maxBytes)
      bytes = await buffer(createReadStream(file, { end: maxBytes, highWaterMark: 2 ** 20 }));
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT') throw refusal('There is no such file.', 'Check the path.');
    if (code === 'EISDIR') throw refusal('This is a folder.', 'Name a file in it.');
    throw refusal(
      `The file cannot be read (${code ?? messageOf(error)}).`,
      'Check its path and permissions.',
    );
  }
  if (!bytes || bytes.length > maxBytes)
    throw refusal(`The file is larger than ${maxBytes / 2 ** 20} MiB.`, 'Split it into smaller files.');

  const text = new TextDecoder().decode(bytes);
  if (isUtf8(bytes) && !bytes.includes(0)) return text;
  const line = text.slice(0, text.search(/[\0\uFFFD]/)).split('\n').length;
  throw refusal('The text is not UTF-8.', 'Save the file again with the UTF-8 encoding.', line);
}
