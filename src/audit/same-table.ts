/** Whether a name as a query spelt it, perhaps with no schema or with a database, can be this `schema.table`. */
export function mayName(written: string, table: string): boolean {
  const [one, other] = [`.${written.toLowerCase()}`, `.${table.toLowerCase()}`];
  return other.endsWith(one) || one.endsWith(other);
}
