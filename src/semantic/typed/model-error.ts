/** A definition that cannot be honoured. The message is a clause that says why: "its SQL does not parse: …". */
export class ModelError extends Error {}
