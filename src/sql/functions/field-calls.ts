// PostgreSQL reads `x.f` and `(x).f` as `f(x)` when `x` has no field `f`.

import type { Dialect } from '../dialect.js';
import { dialectSpec } from '../dialects/index.js';
import { wordSet } from '../word-set.js';

/** Built-in functions of one argument that reach past it: into files, settings, catalogs or sequences. */
const UNSAFE_FAMILIES =
  /^(pg_|lo_|txid_|to_reg|binary_upgrade_|brin_|gin_|fmgr_)|^reg(class|collation|config|database|dictionary|namespace|oper|operator|proc|procedure|role|type)(in|out|send|recv)?$|_validator$|handler$/;
const UNSAFE =
  wordSet(`aclexplode aclitemin aclitemout amvalidate current_schemas current_setting currval mxid_age nextval obj_description
  oidvectortypes row_security_active setseed ts_debug ts_stat ts_token_type`);

/** Built-in functions that take a whole row, or that multiply rows. */
const WHOLE_ROW =
  wordSet(`any_out any_value anycompatible_out anycompatiblenonarray_out anyelement_out anynonarray_out array_agg concat hash_record json_agg
  json_agg_strict json_build_array json_build_object jsonb_agg jsonb_agg_strict jsonb_build_array jsonb_build_object num_nonnulls num_nulls
  quote_literal quote_nullable record_out record_send row_to_json to_json to_jsonb unnest`);

/** Whether a field of this name could be a call that the guard must not take for a field. */
export function fieldCallsFunction(name: string, dialect: Dialect): boolean {
  return (
    dialectSpec(dialect).functions.fieldsCanBeCalls &&
    (WHOLE_ROW.has(name) || UNSAFE.has(name) || UNSAFE_FAMILIES.test(name))
  );
}
