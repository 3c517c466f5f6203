// npm run fuzz -- [SEED] [RUNS] [OUTCOME TO LIST]
import { FAULTS, fuzz } from './compare.js';

const EXAMPLES = 25;
const [seed = String(Date.now() % 1e9), runs = '20000', listed] = process.argv.slice(2);

console.log(`Seed ${seed}, ${runs} texts from each generator`);
for (const dialect of ['postgres', 'duckdb'] as const) {
  for (const [outcome, texts] of await fuzz(dialect, Number(seed), Number(runs))) {
    console.log(`${dialect}: ${outcome}: ${texts.length}`);
    const isFault = FAULTS.some((fault) => fault === outcome);
    if (isFault) process.exitCode = 1;
    if (!isFault && outcome !== listed) continue;
    for (const sql of texts.toSorted((a, b) => a.length - b.length).slice(0, EXAMPLES))
      console.log(`  ${JSON.stringify(sql)}`);
  }
}
