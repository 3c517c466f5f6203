/** Warnings go to standard error, so that standard output holds the result alone. */
export function warn(message: string): void {
  console.error(`warning: ${message}`);
}
