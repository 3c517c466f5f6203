// The same shop in files, so that it outlives the process.
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { type Gateway, openGateway } from 'countersign';
import { contract, setup } from './shop.js';

export async function openLastingShop(folder: string): Promise<Gateway> {
  const file = join(folder, 'shop.duckdb');
  if (!existsSync(file)) {
    mkdirSync(folder, { recursive: true });
    const database = await DuckDBInstance.create(file);
    const connection = await database.connect();
    await connection.run(readFileSync(setup, 'utf8'));
    connection.closeSync();
    database.closeSync();
  }
  return openGateway({ contract, db: `duckdb:${file}`, docket: `sqlite:${join(folder, 'docket.sqlite')}` });
}
