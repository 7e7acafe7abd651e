import type { WorkList } from '../../functions/shared/ledger/index-attributes.js';
import type { ExchangeClient } from '../../functions/shared/operations/client.js';
import type { LocalEnvironment, LocalStack } from '../../localstack/environment.js';
import { waitFor } from '../../localstack/run.js';
import type { Narrator } from './narrator.js';

/** An exchange's part in `poststelle demo`. */
export interface ExchangeDemo {
  /** Whether a step of the tour is left to the sweep, which then runs each second. */
  needsSweep?: boolean;
  /** Shows something that needs no stack, while that starts. It may write into `folder`. */
  opening?(folder: string): Promise<void>;
  /** Plays the partners, and tells what becomes of their files. The other exchanges' tours run meanwhile. */
  tour(stack: LocalStack, narrator: Narrator): Promise<void>;
  /** For a demo that stays up: puts something on each of the exchange's work lists. */
  addCases(client: ExchangeClient, env: LocalEnvironment): Promise<void>;
}

/** Waits for a step of a tour. The tours share the machine, so on a busy one a step may take minutes. */
export function waitForStep<T>(what: string, probe: () => Promise<T | undefined | false>): Promise<T> {
  return waitFor(what, probe, 300);
}

export function waitForWorkList({ ledger }: ExchangeClient, list: WorkList, count = 1): Promise<true> {
  const hasEnough = async () => (await ledger.listed(list, count)).length === count;
  return waitFor(`case on the list "${list}"`, hasEnough);
}
