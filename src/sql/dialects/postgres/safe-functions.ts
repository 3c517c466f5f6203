import type { FunctionLists } from '../../functions/function-info.js';

/** From `pg_proc`, with the additions up to PostgreSQL 18, and the calls that are part of the grammar. */
export const SAFE_FUNCTIONS: FunctionLists = {
  scalar: `
    abbrev abs acos acosd acosh age area array_append array_cat array_dims array_fill array_length
    array_lower array_ndims array_position array_positions array_prepend array_remove array_replace
    array_reverse array_sort array_to_json array_to_string array_to_tsvector array_upper ascii asin asind
    asinh atan atan2 atan2d atand atanh bit_count bit_length bool bound_box box bpchar broadcast btrim
    cardinality casefold cbrt ceil ceiling center char_length character_length chr cidr circle coalesce
    concat concat_ws convert convert_from convert_to cos cosd cosh cot cotd crc32 crc32c cume_dist
    current_date current_time current_timestamp date date_add date_bin date_part date_subtract date_trunc
    datemultirange daterange decode degrees dense_rank diagonal diameter div encode enum_first enum_last
    enum_range erf erfc exp extract factorial family first_value float4 float8 floor format gamma gcd get_bit
    get_byte greatest grouping hashtext hashtextextended height host hostmask inet_merge inet_same_family
    initcap int2 int4 int4multirange int4range int8 int8multirange int8range interval is_normalized isclosed
    isempty isfinite isopen json json_array json_array_length json_build_array json_build_object json_exists
    json_extract_path json_extract_path_text json_object json_populate_record json_query json_scalar
    json_serialize json_strip_nulls json_to_record json_to_tsvector json_typeof json_value jsonb_array_length
    jsonb_build_array jsonb_build_object jsonb_concat jsonb_contains jsonb_delete jsonb_delete_path
    jsonb_exists jsonb_exists_all jsonb_exists_any jsonb_extract_path jsonb_extract_path_text jsonb_insert
    jsonb_object jsonb_path_exists jsonb_path_exists_tz jsonb_path_match jsonb_path_match_tz
    jsonb_path_query_array jsonb_path_query_array_tz jsonb_path_query_first jsonb_path_query_first_tz
    jsonb_populate_record jsonb_pretty jsonb_set jsonb_set_lax jsonb_strip_nulls jsonb_to_record
    jsonb_to_tsvector jsonb_typeof justify_days justify_hours justify_interval lag last_value lcm lead least
    left length lgamma line ln localtime localtimestamp log log10 lower lower_inc lower_inf lpad lseg ltrim
    macaddr macaddr8 macaddr8_set7bit make_date make_interval make_time make_timestamp make_timestamptz
    masklen md5 min_scale mod money multirange netmask network normalize now npoints nth_value ntile nullif
    num_nonnulls num_nulls numeric nummultirange numnode numrange octet_length overlaps overlay parse_ident
    path pclose percent_rank pg_size_bytes pg_size_pretty pg_typeof phraseto_tsquery pi plainto_tsquery point
    polygon popen position pow power querytree quote_ident quote_literal quote_nullable radians radius
    range_merge rank regexp_count regexp_instr regexp_like regexp_match regexp_replace regexp_split_to_array
    regexp_substr repeat replace reverse right round row_number row_to_json rpad rtrim scale set_bit set_byte
    set_masklen setweight sha224 sha256 sha384 sha512 sign sin sind sinh slope split_part sqrt starts_with
    statement_timestamp string_to_array strip strpos substr substring tan tand tanh text time timestamp
    timestamptz timetz timezone to_ascii to_bin to_char to_date to_hex to_json to_jsonb to_number to_oct
    to_timestamp to_tsquery to_tsvector transaction_timestamp translate trim trim_array trim_scale trunc
    ts_delete ts_filter ts_headline ts_rank ts_rank_cd tsmultirange tsquery_phrase tsrange tstzmultirange
    tstzrange tsvector_to_array unistr upper upper_inc upper_inf uuid_extract_timestamp uuid_extract_version
    varchar websearch_to_tsquery width width_bucket xml_is_well_formed xmlcomment xmlconcat xpath
    xpath_exists`,
  aggregate: `
    any_value array_agg avg bit_and bit_or bit_xor bool_and bool_or corr count covar_pop covar_samp every
    json_agg json_agg_strict json_arrayagg json_object_agg json_object_agg_strict json_object_agg_unique
    json_objectagg jsonb_agg jsonb_agg_strict jsonb_object_agg jsonb_object_agg_strict
    jsonb_object_agg_unique max min mode percentile_cont percentile_disc range_agg range_intersect_agg
    regr_avgx regr_avgy regr_count regr_intercept regr_r2 regr_slope regr_sxx regr_sxy regr_syy stddev
    stddev_pop stddev_samp string_agg sum var_pop var_samp variance xmlagg`,
  volatile: `
    array_sample array_shuffle clock_timestamp gen_random_uuid random random_normal timeofday uuidv4 uuidv7`,
  setReturning: `
    generate_series generate_subscripts json_array_elements json_array_elements_text json_each json_each_text
    json_object_keys json_populate_recordset json_to_recordset jsonb_array_elements jsonb_array_elements_text
    jsonb_each jsonb_each_text jsonb_object_keys jsonb_path_query jsonb_path_query_tz
    jsonb_populate_recordset jsonb_to_recordset regexp_matches regexp_split_to_table string_to_table unnest`,
  table: {
    'json_array_elements json_array_elements_text': 'value',
    'jsonb_array_elements jsonb_array_elements_text': 'value',
    'json_each json_each_text jsonb_each jsonb_each_text': 'key value',
    'json_populate_record jsonb_populate_record json_populate_recordset jsonb_populate_recordset': '?',
    'json_to_record jsonb_to_record json_to_recordset jsonb_to_recordset json_table': '?',
    unnest: '?',
  },
};
