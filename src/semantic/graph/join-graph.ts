import { RecentlyUsed } from '../../common/recently-used.js';
import { unique } from '../collections.js';
import { foldName } from '../names.js';
import type { JoinEdge, JoinPath, JoinStep } from './join-path.js';
import { type Moves, movesOver } from './moves.js';
import { narrow, withoutDetours } from './narrow-paths.js';
import { type Rivals, searchPaths } from './path-search.js';

export type { JoinEdge, JoinPath, JoinStep };

type StepTest = (step: JoinStep<JoinEdge>) => boolean;

/** The first of these that has a path wins: only to parents, only to children, then any way. */
const SHAPES: readonly StepTest[] = [({ toMany }) => !toMany, ({ fromMany }) => !fromMany, () => true];

const isSame = (a: JoinPath<JoinEdge>, b: JoinPath<JoinEdge>): boolean =>
  a.steps.length === b.steps.length && a.steps.every((step, index) => step === b.steps[index]);

/** How tables join. It finds the way for an agent that writes its own SQL, and for the metric compiler. */
export class JoinGraph<Edge extends JoinEdge> {
  readonly #moves: Moves<Edge>;
  readonly #namesOf: (node: string) => readonly string[];
  readonly #rivals = new RecentlyUsed<Rivals<Edge>>({ entries: 2000, keyCharacters: 1_000_000 });

  /** `namesOf` gives what `via` may call a node. The first is the one that is suggested. */
  constructor(edges: readonly Edge[], namesOf = (node: string): readonly string[] => [node]) {
    this.#moves = movesOver(edges);
    this.#namesOf = namesOf;
  }

  /** Every node that some path leads to, and `from` itself. */
  reachable(from: string): Set<string> {
    const reached = new Set([from]);
    for (const node of reached) for (const { step } of this.#moves.leaving(node)) reached.add(step.to);
    return reached;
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
    const meetsVia = paths.some((path) => this.viaMet(path, via).length > 0);
    const spelt = via.length > 0 && !(meetsVia && complete) ? this.#speltBy(via, from, to) : [];
    const metBy = (path: JoinPath<Edge>): string[] => this.viaMet(path, via);
    if (spelt.length > 0) return narrow(spelt, metBy);
    // A path that was not found could be the one that is preferred.
    return complete ? narrow(paths, metBy) : paths;
  }

  /** The entries of `via` that name one of a path's joins, or a node after its first. */
  viaMet({ steps }: JoinPath<Edge>, via: readonly string[]): string[] {
    if (via.length === 0) return [];
    const names = steps.flatMap(({ to, edge }) => [...this.#namesOf(to), edge.label ?? to].map(foldName));
    return via.filter((name) => names.includes(foldName(name)));
  }

  /** A short `via` that chooses this path. */
  viaFor(path: JoinPath<Edge>): string[] {
    const { nodes, steps } = path;
    const tables = nodes.slice(1).map((node) => this.#namesOf(node)[0] ?? node);
    const labels = steps.flatMap(({ edge }) => edge.label ?? []);
    const picks = (via: readonly string[]): boolean => {
      const [chosen, another] = this.choose(nodes[0] as string, nodes.at(-1) as string, via);
      return !another && chosen !== undefined && isSame(chosen, path);
    };
    const alone = [...tables, ...labels].map((name) => [name]);
    return [...alone, tables.slice(0, -1), tables].find(picks) ?? [...tables, ...labels];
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
      if (rivals.paths.length > 0) return rivals;
    }
    return { paths: [], complete: true };
  }

  /** A path that is not among the best is still taken if `via` names every table on it. */
  #speltBy(via: readonly string[], from: string, to: string): JoinPath<Edge>[] {
    const wanted = new Set(via.map(foldName));
    const isNamed = (node: string): boolean => this.#namesOf(node).some((name) => wanted.has(foldName(name)));
    const { paths } = this.#search(
      from,
      to,
      (step) => isNamed(step.to) || (step.to === to && step.from !== from),
    );
    return paths.filter(({ sharesParent }) => !sharesParent);
  }
}
