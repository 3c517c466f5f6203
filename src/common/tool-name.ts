/** Some clients, OpenAI Agents among them, write `_` for every other mark. Names that meet then are one name. */
export const plainToolName = (name: string): string => name.replace(/[^A-Za-z0-9]/g, '_');
