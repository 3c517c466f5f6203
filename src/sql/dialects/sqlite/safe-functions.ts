import type { FunctionLists } from '../../functions/function-info.js';

/** From `pragma_function_list`. */
export const SAFE_FUNCTIONS: FunctionLists = {
  scalar: `
    abs acos acosh asin asinh atan atan2 atanh ceil ceiling char coalesce concat concat_ws cos cosh cume_dist
    current_date current_time current_timestamp date datetime degrees dense_rank exp first_value floor format
    glob hex if ifnull iif instr json json_array json_array_insert json_array_length json_error_position
    json_extract json_insert json_object json_patch json_pretty json_quote json_remove json_replace json_set
    json_type json_valid jsonb jsonb_array jsonb_array_insert jsonb_extract jsonb_insert jsonb_object
    jsonb_patch jsonb_remove jsonb_replace jsonb_set julianday lag last_value lead length like likelihood
    likely ln log log10 log2 lower ltrim mod nth_value ntile nullif octet_length percent_rank pi pow power
    printf quote radians rank replace round row_number rtrim sign sin sinh soundex sqrt strftime substr
    substring tan tanh time timediff trim trunc typeof unhex unicode unistr unistr_quote unixepoch unlikely
    upper zeroblob`,
  aggregate: `
    avg count group_concat json_group_array json_group_object jsonb_group_array jsonb_group_object max median
    min percentile percentile_cont percentile_disc string_agg sum total`,
  volatile: 'random randomblob',
  setReturning: '',
  table: {
    'json_each json_tree jsonb_each jsonb_tree': 'key value type atom id parent fullkey path -json -root',
    generate_series: 'value -start -stop -step',
  },
};
