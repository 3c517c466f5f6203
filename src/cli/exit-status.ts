export const BLOCKED_OR_FAILED = 1;
export const COULD_NOT_RUN = 2;
