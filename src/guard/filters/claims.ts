// A network of claims that prove one another, solved in time linear in its size.

/** It holds once `needs` of its inputs do. With no inputs, it is a fact, if its evidence is accepted. */
export interface Claim<Evidence> {
  readonly needs: 'any' | 'all';
  readonly inputs: Claim<Evidence>[];
  readonly proves: Claim<Evidence>[];
  readonly evidence: Evidence | null;
}

/** Each claim that holds, with the input that completed its proof. */
export type Proof<Evidence> = Map<Claim<Evidence>, Claim<Evidence> | null>;

export class Claims<Evidence> {
  readonly #facts: Claim<Evidence>[] = [];
  readonly #loops = new Map<Claim<Evidence>, Claim<Evidence>>();

  any(): Claim<Evidence> {
    return { needs: 'any', inputs: [], proves: [], evidence: null };
  }

  all(inputs: readonly Claim<Evidence>[]): Claim<Evidence> {
    if (inputs.length === 1 && inputs[0]) return inputs[0];
    const claim: Claim<Evidence> = { needs: 'all', inputs: [], proves: [], evidence: null };
    for (const input of inputs) this.link(input, claim);
    return claim;
  }

  fact(evidence: Evidence): Claim<Evidence> {
    const claim: Claim<Evidence> = { needs: 'any', inputs: [], proves: [], evidence };
    this.#facts.push(claim);
    return claim;
  }

  link(input: Claim<Evidence>, claim: Claim<Evidence>): void {
    input.proves.push(claim);
    claim.inputs.push(input);
  }

  /** Induction: `assumed` may be taken to hold, provided that `result` then follows. */
  loop(assumed: Claim<Evidence>, result: Claim<Evidence>): void {
    this.#loops.set(assumed, result);
  }

  solve(accepts: (evidence: Evidence) => boolean): Proof<Evidence> {
    const facts = this.#facts.filter(({ evidence }) => evidence !== null && accepts(evidence));
    let assumed = [...this.#loops];
    for (let round = 0; round < MOST_ROUNDS && assumed.length > 0; round++) {
      const proof = propagate([...facts, ...assumed.map(([claim]) => claim)]);
      const upheld = assumed.filter(([, result]) => proof.has(result));
      if (upheld.length < assumed.length) assumed = upheld;
      else return new Map([...proof, ...upheld]);
    }
    return propagate(facts);
  }
}

/** Each round drops the assumptions that failed. Past this many, all are dropped. */
const MOST_ROUNDS = 8;

function propagate<Evidence>(facts: readonly Claim<Evidence>[]): Proof<Evidence> {
  const proof: Proof<Evidence> = new Map();
  for (const fact of facts) proof.set(fact, null);
  const counts = new Map<Claim<Evidence>, number>();
  for (const input of proof.keys())
    for (const claim of input.proves) {
      if (claim.needs === 'all') counts.set(claim, (counts.get(claim) ?? 0) + 1);
      if (!proof.has(claim) && (claim.needs === 'any' || counts.get(claim) === claim.inputs.length))
        proof.set(claim, input);
    }
  return proof;
}

/** The evidence that the claims rest on in `proof` or, with none, all that they could rest on. */
export function evidenceFor<Evidence>(
  claims: readonly Claim<Evidence>[],
  proof: Proof<Evidence> | null,
): Evidence[] {
  const reached = new Set(claims);
  const evidence: Evidence[] = [];
  for (const claim of reached) {
    if (claim.evidence !== null) evidence.push(claim.evidence);
    const decisive = claim.needs === 'any' ? proof?.get(claim) : null;
    for (const input of decisive ? [decisive] : claim.inputs) reached.add(input);
  }
  return evidence;
}
