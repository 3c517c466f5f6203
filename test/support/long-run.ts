/** Set by `npm run test:long`. */
export const LONG = process.env.COUNTERSIGN_TEST_LONG !== undefined;

export const SEED = Number(process.env.COUNTERSIGN_TEST_SEED ?? 1);
