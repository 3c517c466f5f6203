// The page shares types with the server, and no code.
import type { ReviewView } from '../../../src/writes/review/review-view.js';

export type { Json, JsonObject } from '../../../src/common/json.js';
export type * from '../../../src/server/api-types.js';
export type { ReviewView, StepView } from '../../../src/writes/review/review-view.js';
export type * from '../../../src/writes/review/set-view.js';

/** What a reviewer can ask of an entry. */
export type Act = ReviewView['actions'][number]['act'] | 'refile';
