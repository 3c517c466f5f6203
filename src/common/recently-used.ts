export interface Room {
  readonly entries: number;
  /** Of all the keys together. What is kept for a caller grows with its key, which holds its every value. */
  readonly keyCharacters: number;
}

/** A cache that makes room by dropping what was used longest ago. The newest entry always stays. */
export class RecentlyUsed<Value> {
  readonly #values = new Map<string, Value>();
  #keyCharacters = 0;

  constructor(private readonly room: Room) {}

  get(key: string): Value | undefined {
    const value = this.#values.get(key);
    if (value !== undefined) this.set(key, value);
    return value;
  }

  set(key: string, value: Value): void {
    this.#drop(key);
    this.#keyCharacters += key.length;
    for (const oldest of this.#values.keys()) {
      if (this.#values.size < this.room.entries && this.#keyCharacters <= this.room.keyCharacters) break;
      this.#drop(oldest);
    }
    this.#values.set(key, value);
  }

  #drop(key: string): void {
    if (this.#values.delete(key)) this.#keyCharacters -= key.length;
  }
}
