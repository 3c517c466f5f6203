import type { FunctionLists } from '../../functions/function-info.js';

/** The functions of MySQL 8 and 9 and of MariaDB. */
export const SAFE_FUNCTIONS: FunctionLists = {
  scalar: `
    abs acos add_months adddate addtime any_value ascii asin atan atan2 bin bin_to_uuid bit_count bit_length
    ceil ceiling char char_length character_length charset chr coalesce coercibility collation compress
    concat concat_ws conv convert_tz cos cot crc32 crc32c cume_dist curdate current_date current_time
    current_timestamp curtime date date_add date_format date_sub datediff day dayname dayofmonth dayofweek
    dayofyear degrees dense_rank elt exp export_set extract extractvalue field find_in_set first_value floor
    format from_base64 from_days from_unixtime get_format greatest grouping hex hour if ifnull inet6_aton
    inet6_ntoa inet_aton inet_ntoa insert instr interval is_ipv4 is_ipv4_compat is_ipv4_mapped is_ipv6
    is_uuid isnull json_array json_array_append json_array_insert json_compact json_contains
    json_contains_path json_depth json_detailed json_equals json_exists json_extract json_insert json_keys
    json_length json_loose json_merge json_merge_patch json_merge_preserve json_normalize json_object
    json_overlaps json_pretty json_query json_quote json_remove json_replace json_schema_valid json_search
    json_set json_storage_size json_type json_unquote json_valid json_value lag last_day last_value lcase
    lead least left length lengthb linestring ln localtime localtimestamp locate log log10 log2 lower lpad
    ltrim make_set makedate maketime mbrcontains mbrdisjoint mbrintersects mbroverlaps mbrtouches mbrwithin
    md5 median microsecond mid minute mod month monthname natural_sort_key now nth_value ntile nullif nvl
    nvl2 oct octet_length ord percent_rank percentile_cont percentile_disc period_add period_diff pi point
    polygon position pow power quarter quote radians rank regexp_instr regexp_like regexp_replace
    regexp_substr repeat replace reverse right round row_number rpad rtrim sec_to_time second sformat sha
    sha1 sha2 sign sin soundex space sqrt st_area st_asbinary st_asgeojson st_astext st_aswkb st_aswkt
    st_buffer st_centroid st_contains st_convexhull st_crosses st_difference st_dimension st_disjoint
    st_distance st_distance_sphere st_endpoint st_envelope st_equals st_exteriorring st_geometryn
    st_geometrytype st_geomfromgeojson st_geomfromtext st_geomfromwkb st_intersection st_intersects
    st_isclosed st_isempty st_issimple st_latitude st_length st_linefromtext st_longitude st_numgeometries
    st_numpoints st_overlaps st_pointfromtext st_pointn st_polyfromtext st_polygonfromtext st_srid
    st_startpoint st_symdifference st_touches st_union st_within st_x st_y str_to_date strcmp subdate substr
    substring substring_index subtime tan time time_format time_to_sec timediff timestamp timestampadd
    timestampdiff to_base64 to_char to_days to_seconds trim truncate ucase uncompress uncompressed_length
    unhex unix_timestamp updatexml upper utc_date utc_time utc_timestamp uuid_to_bin week weekday weekofyear
    weight_string year yearweek`,
  aggregate: `
    avg bit_and bit_or bit_xor count group_concat json_arrayagg json_objectagg max min std stddev stddev_pop
    stddev_samp sum var_pop var_samp variance`,
  volatile: 'rand random_bytes sysdate uuid',
  setReturning: '',
  table: {
    json_table: '?',
  },
};
