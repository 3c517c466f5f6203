/** Casts and the names of types. */
export interface Types {
  /** The cast that gives null where it fails. */
  readonly tryCast: 'TRY_CAST' | 'SAFE_CAST' | null;
  readonly castTakesFormat: boolean;
  /** `pg_catalog.int4` */
  readonly mayBeQualifiedByCatalog: boolean;
  readonly misreadsDotAfterName: boolean;
  /** `ARRAY<INT64>` */
  readonly membersInAngleBrackets: boolean;
  /** `int[]` */
  readonly hasArrayBounds: boolean;
  /** `UNSIGNED BIG INT` */
  readonly areAnyRunOfNames: boolean;
  /** `TIMESTAMP WITH LOCAL TIME ZONE` */
  readonly hasLocalTimeZone: boolean;
  /** `UNSIGNED`, `CHARACTER SET` and their like. */
  readonly takeAttributes: boolean;
  /** `STRUCT(a INT)` */
  readonly membersInParentheses: boolean;
  /** `regclass` and its like, whose values are looked up in the catalog. */
  readonly hasCatalogTypes: boolean;
  /** `INTERVAL SECOND(3)` */
  readonly secondsTakePrecision: boolean;
}
