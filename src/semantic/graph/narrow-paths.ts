import type { JoinEdge, JoinPath } from './join-path.js';

type Path = JoinPath<JoinEdge>;

/** Chooses among rivals by the entries of `via` that each meets, and then by their preferred joins. */
export function narrow<P extends Path>(
  paths: readonly P[],
  viaMet: (path: P) => readonly string[],
): readonly P[] {
  if (paths.length < 2) return paths;
  const asked = paths.some((path) => viaMet(path).length > 0)
    ? withoutDetours(withMost(paths, viaMet), viaMet)
    : paths;
  if (!asked.some(({ steps }) => steps.some(({ edge }) => edge.preferred))) return asked;
  const preferred = withMost(asked, preferredJoins);
  // A preferred join that every path has chooses nothing.
  return preferred.length < asked.length ? withoutDetours(preferred, preferredJoins) : asked;
}

const preferredJoins = ({ steps }: Path): JoinEdge[] =>
  steps.map(({ edge }) => edge).filter(({ preferred }) => preferred);

const isWithin = <T>(few: readonly T[], many: readonly T[]): boolean =>
  few.every((each) => many.includes(each));

/** Drops a path if another has all of its marks, and more. */
function withMost<P extends Path>(paths: readonly P[], marksOf: (path: P) => readonly unknown[]): P[] {
  const marks = paths.map(marksOf);
  return paths.filter((_, index) => {
    const own = marks[index] ?? [];
    return !marks.some((other) => own.length < other.length && isWithin(own, other));
  });
}

/** Drops a path that adds tables to another and gains no mark by them. */
export function withoutDetours<P extends Path>(
  paths: readonly P[],
  marksOf: (path: P) => readonly unknown[],
): P[] {
  return paths.filter(
    (path) =>
      !paths.some(
        (other) =>
          other.nodes.length < path.nodes.length &&
          isWithin(other.nodes, path.nodes) &&
          isWithin(marksOf(path), marksOf(other)),
      ),
  );
}

/** Drops a path that comes to many rows of a table of which another path finds the one. */
export function withoutRoundabouts<P extends Path>(paths: readonly P[]): P[] {
  const singleUpTo = ({ steps, nodes, repeatsRows }: Path): number =>
    repeatsRows ? steps.findIndex(({ toMany }) => toMany) + 1 : nodes.length;
  const single = new Set(paths.flatMap((path) => path.nodes.slice(0, singleUpTo(path))));
  const kept = paths.filter((path) => !path.nodes.slice(singleUpTo(path)).some((node) => single.has(node)));
  return kept.length > 0 ? kept : [...paths];
}
