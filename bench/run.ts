// Runs every `*.bench.ts`, or those named as arguments, and prints a Markdown table for each.
import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { type Comparison, tableOf } from './measure.js';

const SUFFIX = '.bench.ts';
const available = readdirSync(new URL('.', import.meta.url))
  .filter((file) => file.endsWith(SUFFIX))
  .map((file) => file.slice(0, -SUFFIX.length));
const chosen = process.argv.length > 2 ? process.argv.slice(2) : available;

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}`);
for (const name of chosen) {
  console.log(`\n## ${name}\n`);
  try {
    if (!available.includes(name)) throw new Error(`there is no such benchmark: ${available.join(', ')}`);
    const benchmark: { default(): Promise<Comparison[]> } = await import(`./${name}${SUFFIX}`);
    console.log(tableOf(await benchmark.default()));
  } catch (error) {
    console.log(`Could not run: ${error instanceof Error ? error.message : error}`);
    process.exitCode = 1;
  }
}
