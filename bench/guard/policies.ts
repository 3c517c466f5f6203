// What a regional manager might be granted of TPC-H and TPC-DS. Every fact table is under a `through`.

const through = (table: string, column: string, referred: string) => ({
  table: `main.${table}`,
  through: { [column]: `main.${referred}` },
});

const inMain = (names: string) => names.split(/\s+/).map((name) => `main.${name}`);

export const TPCH_POLICY = {
  rows: [
    { table: 'main.customer', where: 'c_nationkey IN (:regions)' },
    { table: 'main.supplier', where: 's_nationkey IN (:regions)' },
    through('orders', 'o_custkey', 'customer.c_custkey'),
    through('lineitem', 'l_orderkey', 'orders.o_orderkey'),
    through('partsupp', 'ps_suppkey', 'supplier.s_suppkey'),
  ],
  shared: inMain('part nation region'),
  masks: [{ column: 'main.customer.c_phone', mask: 'last4' }],
};

export const TPCDS_POLICY = {
  rows: [
    { table: 'main.store', where: 's_market_id IN (:regions)' },
    { table: 'main.call_center', where: 'cc_mkt_id IN (:regions)' },
    { table: 'main.web_site', where: 'web_mkt_id IN (:regions)' },
    through('store_sales', 'ss_store_sk', 'store.s_store_sk'),
    through('store_returns', 'sr_store_sk', 'store.s_store_sk'),
    through('catalog_sales', 'cs_call_center_sk', 'call_center.cc_call_center_sk'),
    through('catalog_returns', 'cr_call_center_sk', 'call_center.cc_call_center_sk'),
    through('web_sales', 'ws_web_site_sk', 'web_site.web_site_sk'),
    through('web_returns', 'wr_order_number', 'web_sales.ws_order_number'),
    { table: 'main.warehouse', where: 'w_warehouse_sk IN (:regions)' },
    through('inventory', 'inv_warehouse_sk', 'warehouse.w_warehouse_sk'),
  ],
  shared: inMain(`catalog_page customer customer_address customer_demographics date_dim household_demographics
    income_band item promotion reason ship_mode time_dim web_page`),
  masks: [{ column: 'main.customer.c_email_address', mask: 'email' }],
};
