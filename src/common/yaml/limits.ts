export const MAX_FILE_BYTES = 64 * 2 ** 20;
/** A generated JSON file, such as a large dbt manifest, takes a cheaper path. */
export const MAX_JSON_BYTES = 500 * 2 ** 20;
export const MAX_DEPTH = 100;
/** What aliases may add to a file, counted in values and in characters. */
export const MAX_ALIASED_VALUES = 1_000_000;
export const MAX_ALIASED_CHARACTERS = MAX_FILE_BYTES;
