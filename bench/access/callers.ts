// What distinct callers add to the memory of a fresh process, beyond as many sessions and reads of one caller.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Comparison } from '../measure.js';
import { policyContract, TENANTS } from './shop.js';

const CALLERS = 10_000;
const TARGET_MB = 50;

const PROGRAM = `
  const { openGateway } = await import('${new URL('../../dist/index.js', import.meta.url)}');
  const [contract, db] = process.argv.slice(1);
  const gateway = await openGateway({ contract, db });
  async function afterReadsOf(callerAt) {
    for (let n = 0; n < ${CALLERS}; n++) {
      const id = callerAt(n);
      const tenant_id = id % ${TENANTS};
      const session = gateway.session({ principal: 'user-' + id, attributes: { tenant_id } });
      const sql = 'SELECT id FROM order_lines WHERE order_id = ' + tenant_id;
      const { data, text } = await session.call('run_query', { sql });
      if (!(data?.row_count > 0)) throw new Error(text);
    }
    gc();
    const { rss, heapUsed } = process.memoryUsage();
    return { rss: rss / 2 ** 20, heap: heapUsed / 2 ** 20 };
  }
  console.log(JSON.stringify([await afterReadsOf(() => 0), await afterReadsOf((n) => n + 1)]));
  await gateway.close();`;

export function compareCallers(folder: string, sqliteUrl: string): Comparison {
  const contract = join(folder, 'contract.json');
  writeFileSync(contract, JSON.stringify(policyContract('main')));
  const args = ['--expose-gc', '--input-type=module', '-e', PROGRAM, contract, sqliteUrl];
  const [one, many] = JSON.parse(execFileSync(process.execPath, args, { encoding: 'utf8' }));
  const [resident, heap] = [many.rss - one.rss, many.heap - one.heap];
  return {
    name: `${CALLERS.toLocaleString('en')} distinct callers, with a session and a read each`,
    ours: `${many.rss.toFixed(0)} MB resident`,
    baseline: `${one.rss.toFixed(0)} MB after as many of one caller`,
    target: `adds under ${TARGET_MB} MB (${resident.toFixed(1)} MB resident, ${heap.toFixed(1)} MB of live heap)`,
    met: Math.max(resident, heap) < TARGET_MB,
  };
}
