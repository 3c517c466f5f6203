import type { Clock } from '../common/clock.js';
import type { ContractInForce, KeptContracts } from './kept-contracts.js';
import type { Database } from './sql/database.js';

export const keptContractsTable = (): string => `
  CREATE TABLE countersign.kept_contracts (
    digest text PRIMARY KEY,
    title text NOT NULL,
    first_loaded_at bigint NOT NULL,
    last_loaded_at bigint NOT NULL,
    canonical text NOT NULL
  );`;

export class SqlKeptContracts implements KeptContracts {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
  ) {}

  async keep({ digest, name, version, canonical }: Parameters<KeptContracts['keep']>[0]): Promise<void> {
    await this.database.all(
      `INSERT INTO countersign.kept_contracts (digest, title, first_loaded_at, last_loaded_at, canonical)
       VALUES ($1, $2, $3, $3, $4) ON CONFLICT (digest) DO UPDATE SET last_loaded_at = excluded.last_loaded_at`,
      digest,
      JSON.stringify({ name, version }),
      this.clock.now().getTime(),
      canonical,
    );
  }

  async list(): Promise<ContractInForce[]> {
    const rows = await this.database.all<{ digest: string; title: string; first: number; last: number }>(
      `SELECT digest, title, first_loaded_at AS first, last_loaded_at AS last
       FROM countersign.kept_contracts ORDER BY last_loaded_at DESC, digest`,
    );
    return rows.map(({ digest, title, first, last }) => ({
      digest,
      ...JSON.parse(title),
      firstLoadedAt: new Date(first).toISOString(),
      lastLoadedAt: new Date(last).toISOString(),
    }));
  }

  async canonical(digest: string): Promise<string | null> {
    const [row] = await this.database.all<{ canonical: string }>(
      'SELECT canonical FROM countersign.kept_contracts WHERE digest = $1',
      digest,
    );
    return row?.canonical ?? null;
  }
}
