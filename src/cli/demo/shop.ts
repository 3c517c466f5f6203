import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { SetupError } from '../../common/setup-error.js';
import { defaultDocketUrl } from '../../stores/default-docket.js';
import { CONTRACT, METRICS } from './shop-contract.js';
import { TABLES } from './shop-tables.js';

export interface Shop {
  readonly folder: string;
  readonly contract: string;
  readonly db: string;
  readonly docket: string;
}

/** Builds the shop in `chosenFolder` or a new temporary one. A shop that is already there is used as it is. */
export async function openShop(chosenFolder: string | undefined): Promise<Shop> {
  const folder = chosenFolder ? resolve(chosenFolder) : await mkdtemp(join(tmpdir(), 'countersign-demo-'));
  const contract = join(folder, 'contract.yml');
  const file = join(folder, 'demo-shop.sqlite');
  if (!existsSync(file)) {
    await mkdir(folder, { recursive: true });
    if ((await readdir(folder)).length > 0)
      throw new SetupError(`${folder} holds other files. Give --dir a new or empty folder.`);
    await writeFile(contract, CONTRACT);
    await writeFile(join(folder, 'metrics.yml'), METRICS);
    const database = new DatabaseSync(file);
    database.exec(TABLES);
    database.close();
  }
  return { folder, contract, db: `sqlite:${file}`, docket: defaultDocketUrl(contract) };
}
