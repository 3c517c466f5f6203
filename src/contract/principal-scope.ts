/** At most one list of principals is set. An empty list still counts as a list. */
export interface PrincipalScope {
  readonly allowed_principals: readonly string[] | null;
  /** It admits beside `allowed_principals`. */
  readonly allowed_roles?: readonly string[] | undefined;
  readonly blocked_principals: readonly string[] | null;
}
