import type { Cte, Expr, FromItem, QueryBody } from '../../sql/syntax/tree.js';
import { foldName } from '../names.js';
import { copyTree } from '../typed/expression.js';

type Node = Expr | FromItem | QueryBody;

/** Every node of one kind, at any depth. */
export function nodesIn<Kind extends Node['kind']>(root: Node, kind: Kind): Extract<Node, { kind: Kind }>[] {
  const found: Node[] = [];
  copyTree(root, (node: Node) => void (node.kind === kind && found.push(node)));
  return found as Extract<Node, { kind: Kind }>[];
}

/** The stored tables that are read under `root`, as `schema.table` or a bare name. */
export function tablesIn(root: Node): string[] {
  const ctes = nodesIn(root, 'query').flatMap(({ ctes }) => ctes.map(({ name }: Cte) => foldName(name.name)));
  return nodesIn(root, 'table')
    .map(({ name }) =>
      name
        .slice(-2)
        .map((part) => part.name)
        .join('.'),
    )
    .filter((table) => !ctes.includes(foldName(table)));
}
