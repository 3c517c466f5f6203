/** The styles change at the same width. */
export const isWide = (): boolean => matchMedia('(min-width: 860px)').matches;
