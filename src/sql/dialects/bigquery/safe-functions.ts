import type { FunctionLists } from '../../functions/function-info.js';

/** GoogleSQL's functions. A name with a dot is in a namespace, such as `NET`. */
export const SAFE_FUNCTIONS: FunctionLists = {
  scalar: `
    abs acos acosh array_concat array_first array_last array_length array_reverse array_slice array_to_string
    ascii asin asinh atan atan2 atanh bit_count bool byte_length cbrt ceil ceiling char_length
    character_length chr coalesce code_points_to_bytes code_points_to_string collate concat contains_substr
    cos cosh cosine_distance cot coth csc csch cume_dist current_date current_datetime current_time
    current_timestamp date date_add date_bucket date_diff date_from_unix_date date_sub date_trunc datetime
    datetime_add datetime_bucket datetime_diff datetime_sub datetime_trunc dense_rank div edit_distance
    ends_with error euclidean_distance exp extract farm_fingerprint first_value float64 floor format
    format_date format_datetime format_time format_timestamp from_base32 from_base64 from_hex generate_array
    generate_date_array generate_range_array generate_timestamp_array greatest grouping hll_count.extract
    ieee_divide if iferror ifnull initcap instr int64 is_inf is_nan json_array json_array_append
    json_array_insert json_extract json_extract_array json_extract_scalar json_extract_string_array json_keys
    json_object json_query json_query_array json_remove json_set json_strip_nulls json_type json_value
    json_value_array justify_days justify_hours justify_interval lag last_day last_value lax_bool lax_float64
    lax_int64 lax_string lead least left length ln log log10 lower lpad ltrim make_interval md5 mod net.host
    net.ip_from_string net.ip_net_mask net.ip_to_string net.ip_trunc net.ipv4_from_int64 net.ipv4_to_int64
    net.public_suffix net.reg_domain net.safe_ip_from_string normalize normalize_and_casefold nth_value ntile
    nullif nullifzero octet_length parse_bignumeric parse_date parse_datetime parse_json parse_numeric
    parse_time parse_timestamp percent_rank percentile_cont percentile_disc pow power range range_bucket
    range_contains range_end range_intersect range_overlaps range_start rank regexp_contains regexp_extract
    regexp_extract_all regexp_instr regexp_replace regexp_substr repeat replace reverse right round
    row_number rpad rtrim s2_cellidfrompoint s2_coveringcellids safe_add safe_convert_bytes_to_string
    safe_divide safe_multiply safe_negate safe_subtract sec sech sha1 sha256 sha512 sign sin sinh soundex
    split sqrt st_angle st_area st_asbinary st_asgeojson st_astext st_azimuth st_boundary st_boundingbox
    st_buffer st_bufferwithtolerance st_centroid st_closestpoint st_clusterdbscan st_contains st_convexhull
    st_coveredby st_covers st_difference st_dimension st_disjoint st_distance st_dump st_dwithin st_endpoint
    st_equals st_exteriorring st_geogfrom st_geogfromgeojson st_geogfromtext st_geogfromwkb st_geogpoint
    st_geogpointfromgeohash st_geohash st_geometrytype st_hausdorffdistance st_interiorrings st_intersection
    st_intersects st_intersectsbox st_isclosed st_iscollection st_isempty st_isring st_length
    st_lineinterpolatepoint st_linelocatepoint st_linesubstring st_makeline st_makepolygon
    st_makepolygonoriented st_maxdistance st_npoints st_numgeometries st_numpoints st_perimeter st_pointn
    st_simplify st_snaptogrid st_startpoint st_touches st_union st_within st_x st_y starts_with string strpos
    substr substring tan tanh time time_add time_diff time_sub time_trunc timestamp timestamp_add
    timestamp_bucket timestamp_diff timestamp_micros timestamp_millis timestamp_seconds timestamp_sub
    timestamp_trunc to_base32 to_base64 to_code_points to_hex to_json to_json_string translate trim trunc
    typeof unicode unix_date unix_micros unix_millis unix_seconds upper zeroifnull`,
  aggregate: `
    any_value approx_count_distinct approx_quantiles approx_top_count approx_top_sum array_agg
    array_concat_agg avg bit_and bit_or bit_xor corr count countif covar_pop covar_samp hll_count.init
    hll_count.merge hll_count.merge_partial logical_and logical_or max max_by min min_by st_centroid_agg
    st_extent st_union_agg stddev stddev_pop stddev_samp string_agg sum var_pop var_samp variance`,
  volatile: 'generate_uuid rand',
  setReturning: '',
  table: {
    unnest: '?',
  },
};
