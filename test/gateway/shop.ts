import { onTestFinished } from 'vitest';
import { type GatewayOptions, openGateway, parseContract } from '../../src/index.js';
import { createdWith, type EngineName } from '../engines/subjects.js';
import { leastPrivilege } from '../support/roles.js';

export const SHOP = `
  CREATE TABLE orders (id INTEGER PRIMARY KEY, tenant VARCHAR(10) NOT NULL, note VARCHAR(40), card VARCHAR(20));
  INSERT INTO orders VALUES (1, 'acme', '7', '4111'), (2, 'acme', '8', '4222'), (3, 'globex', 'GLOBEX_SECRET', '4333');
  CREATE TABLE plans (name VARCHAR(10) PRIMARY KEY, price INTEGER);
  INSERT INTO plans VALUES ('basic', 10), ('pro', 30);
  CREATE TABLE payments (card_number VARCHAR(20));
  INSERT INTO payments VALUES ('5500');`;

export const rule = (name: string, rest: object) => ({
  name,
  description: name,
  enforcement: 'block',
  ...rest,
});

export const TENANT_RULE = rule('tenant', {
  query_check: { required_filter_values: { column: 'tenant', values_by_principal: { alice: ['acme'] } } },
});

export const CARD_RULE = rule('cards', { query_check: { blocked_columns: ['card'] } });

export function schemaOf(url: string) {
  if (url.startsWith('mysql')) return new URL(url).pathname.slice(1);
  return url.startsWith('postgres') ? 'public' : 'main';
}

export interface ShopOptions extends Partial<Omit<GatewayOptions, 'contract' | 'engine'>> {
  engine?: EngineName;
  sql?: string;
  tables?: string[];
  rules?: object[];
  /** More top-level keys of the contract. */
  contract?: object;
}

export function shopContract(
  url: string,
  { tables = ['orders', 'plans'], rules = [], contract }: ShopOptions = {},
) {
  return {
    name: 'shop',
    semantic: { allowed_tables: [{ schema: schemaOf(url), tables }], rules },
    ...contract,
  };
}

/** A gateway on a new database. It is closed when the test ends. */
export async function openShop(options: ShopOptions = {}) {
  const db = await createdWith(options.engine ?? 'sqlite', options.sql ?? SHOP);
  const contract = parseContract(shopContract(db, options));
  const gateway = await openGateway({
    docket: 'memory:',
    ...options,
    engine: undefined,
    contract,
    ...(await leastPrivilege(db, contract)),
  });
  onTestFinished(() => gateway.close());
  return { gateway, db, schema: schemaOf(db), alice: gateway.session({ principal: 'alice' }) };
}
