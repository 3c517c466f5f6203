import { unique } from '../../common/collections.js';
import { RecentlyUsed } from '../../common/recently-used.js';
import { foldName } from '../names.js';
import type { JoinEdge, JoinPath, JoinStep } from './join-path.js';
import { type Moves, movesOver } from './moves.js';
import { narrow, withoutDetours, withoutRoundabouts } from './narrow-paths.js';
import { type Rivals, type StepTest, searchPaths } from './path-search.js';

export type { JoinEdge, JoinPath, JoinStep };

/** The first of these that has a path wins: only to parents, only to children, then any way. */
const SHAPES: readonly StepTest[] = [({ toMany }) => !toMany, ({ fromMany }) => !fromMany, () => true];

const isSame = (a: JoinPath<JoinEdge>, b: JoinPath<JoinEdge>): boolean =>
  a.steps.length === b.steps.length && a.steps.every((step, index) => step === b.steps[index]);

/** How tables join. It finds the way for an agent that writes its own SQL, and for the metric compiler. */
export class JoinGraph<Edge extends JoinEdge> {
  readonly #moves: Moves<Edge>;
  readonly #namesOf: (node: string) => readonly string[];
  readonly #foldedNames = new Map<string, readonly string[]>();
  readonly #vias = new WeakMap<JoinPath<Edge>, readonly string[]>();
  readonly #rivals = new RecentlyUsed<Rivals<Edge>>({ entries: 2000, keyCharacters: 1_000_000 });

  /** `namesOf` gives what `via` may call a node. The first is the one that is suggested. */
  constructor(edges: readonly Edge[], namesOf = (node: string): readonly string[] => [node]) {
    this.#moves = movesOver(edges);
    this.#namesOf = namesOf;
  }

  /** The path to suggest, then the others that are worth naming: its rivals, and any that is no longer than they. */
  ways(from: string, to: string): JoinPath<Edge>[] {
    const { paths } = this.#rivalsOf(from, to);
    const [best] = paths;
    if (!best) return [];
    const shorter = searchPaths(this.#moves, from, to, () => true).paths.filter(
      (path) => path.steps.length <= best.steps.length && !paths.some((rival) => isSame(rival, path)),
    );
    const chosen = this.choose(from, to);
    const preferred = chosen.length < paths.length ? chosen : [];
    const direct = shorter.filter(({ steps }) => steps.length < best.steps.length);
    return unique([...preferred, ...direct, ...withoutDetours(paths, () => []), ...shorter, ...paths]);
  }

  /** What `via`, and then `preferred`, leave of the best paths. Unless that is one path, there is no answer. */
  choose(from: string, to: string, via: readonly string[] = []): readonly JoinPath<Edge>[] {
    const { paths, complete } = this.#rivalsOf(from, to);
    const met = new Map(paths.map((path) => [path, this.viaMet(path, via)]));
    const metBy = (path: JoinPath<Edge>): string[] => met.get(path) ?? this.viaMet(path, via);
    const isSettled = complete && paths.some((path) => metBy(path).length > 0);
    const spelt = via.length > 0 && !isSettled ? this.#speltBy(via, from, to) : [];
    if (spelt.length > 0) return narrow(spelt, metBy);
    if (complete) return narrow(paths, metBy);
    // A path that was not found could be the one that is meant.
    return paths.length > 1 ? paths : [];
  }

  /** The entries of `via` that name one of a path's joins, or a node after its first. */
  viaMet({ steps }: JoinPath<Edge>, via: readonly string[]): string[] {
    if (via.length === 0) return [];
    return via.filter((written) => {
      const name = foldName(written);
      return steps.some(
        ({ to, edge }) => this.#isCalled(to, name) || (edge.label && foldName(edge.label) === name),
      );
    });
  }

  /** A short `via` that chooses this path. */
  viaFor(path: JoinPath<Edge>): readonly string[] {
    const via = this.#vias.get(path) ?? this.#shortestVia(path);
    this.#vias.set(path, via);
    return via;
  }

  #shortestVia(path: JoinPath<Edge>): string[] {
    const { nodes, steps } = path;
    const [from, to] = [nodes[0] as string, nodes.at(-1) as string];
    const tables = nodes.slice(1).map((node) => this.#namesOf(node)[0] ?? node);
    const labels = steps.flatMap(({ edge }) => edge.label ?? []);
    const picks = (via: readonly string[]): boolean => {
      const [chosen, another] = this.choose(from, to, via);
      return !another && chosen !== undefined && isSame(chosen, path);
    };
    // Of very many paths, only one that is spelt out can be chosen.
    const { complete } = this.#rivalsOf(from, to);
    const alone = complete ? [...tables, ...labels].map((name) => [name]) : [];
    return [...alone, tables.slice(0, -1), tables].find(picks) ?? [...tables, ...labels];
  }

  #isCalled(node: string, folded: string): boolean {
    const names = this.#foldedNames.get(node) ?? [node, ...this.#namesOf(node)].map(foldName);
    this.#foldedNames.set(node, names);
    return names.includes(folded);
  }

  #rivalsOf(from: string, to: string): Rivals<Edge> {
    const key = JSON.stringify([from, to]);
    const known = this.#rivals.get(key);
    if (known) return known;
    const rivals = this.#search(from, to, () => true);
    this.#rivals.set(key, rivals);
    return rivals;
  }

  #search(from: string, to: string, allows: StepTest): Rivals<Edge> {
    for (const fits of SHAPES) {
      const rivals = searchPaths(this.#moves, from, to, (step) => fits(step) && allows(step));
      if (rivals.paths.length > 0) return { ...rivals, paths: withoutRoundabouts(rivals.paths) };
    }
    return { paths: [], complete: true };
  }

  /** A path that is not among the best is still taken if `via` names every table on it. */
  #speltBy(via: readonly string[], from: string, to: string): JoinPath<Edge>[] {
    const wanted = via.map(foldName);
    const isNamed = (node: string): boolean => wanted.some((name) => this.#isCalled(node, name));
    const { paths } = this.#search(
      from,
      to,
      (step) => isNamed(step.to) || (step.to === to && step.from !== from),
    );
    return paths.filter(({ sharesParent }) => !sharesParent);
  }
}
