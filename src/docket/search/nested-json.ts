/** The text of each array or object that lies `depth` deep in this JSON, where the whole has depth 1. */
export function* nestedIn(json: string, depth: number): Generator<string> {
  let [level, start, isInString] = [0, 0, false];
  for (let at = 0; at < json.length; at++) {
    const character = json[at];
    if (isInString) {
      if (character === '\\') at++;
      else isInString = character !== '"';
    } else if (character === '"') isInString = true;
    else if (character === '[' || character === '{') {
      if (++level === depth) start = at;
    } else if ((character === ']' || character === '}') && level-- === depth) yield json.slice(start, at + 1);
  }
}
