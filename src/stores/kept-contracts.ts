export interface ContractInForce {
  readonly digest: string;
  readonly name: string;
  readonly version: string;
  /** When a gateway first put it in force, and when one last did. */
  readonly firstLoadedAt: string;
  readonly lastLoadedAt: string;
}

/** Each contract that was in force on this Docket, by the digest that its audit records and entries hold. */
export interface KeptContracts {
  keep(
    contract: Pick<ContractInForce, 'digest' | 'name' | 'version'> & { readonly canonical: string },
  ): Promise<void>;
  /** The last loaded comes first. */
  list(): Promise<ContractInForce[]>;
  /** The bytes that hash to the digest. They load as a contract, with no other file. */
  canonical(digest: string): Promise<string | null>;
}
