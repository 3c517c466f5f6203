// The page shares types with the server, and no code.
export type { Json, JsonObject } from '../../../src/common/json.js';
export type * from '../../../src/server/api-types.js';
export type { Act } from '../../../src/writes/review/authority.js';
export type { ReviewView } from '../../../src/writes/review/review-view.js';
