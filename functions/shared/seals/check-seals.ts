// Holds the timelines in the table against their seals, a bounded number in each run.
import * as z from 'zod';
import { Kind } from '../ledger/items.js';
import { load, retryOnConflict } from '../ledger/ledger.js';
import { after, localDay, MINUTE } from '../time.js';
import type { TimelineServices } from '../timelines/indexing.js';
import type { Services } from '../work/services.js';
import { changedTimelines } from './changed-timelines.js';
import type { SealName, SealNames } from './names.js';
import { type Leaf, SealStore } from './store.js';
import { rootOf } from './tree.js';

/** A place among all leaves, which are walked from the newest seal to the oldest. */
const place = z.object({ seal: z.int(), leaf: z.int() });
type Place = z.output<typeof place>;

/** `timeline`: the item's is not as it was sealed. `seal`: the seal itself is gone, or its leaves are not its own. */
const finding = z.object({
  id: z.string(),
  day: z.string(),
  lacks: z.enum(['timeline', 'seal']),
  seal: z.int(),
});
export type SealFinding = z.output<typeof finding>;

const sealChecks = new Kind({
  name: 'seal-check',
  states: { checked: [] },
  data: z.object({ next: place.optional(), findings: z.array(finding) }),
  summary: ({ findings }) => ({ findings: findings.length }),
});

const CHECK_ID = 'seal-check';
const MOST_FINDINGS = 100;
/** Reading a seal counts as so many timelines, so that a run through many small seals is bounded too. */
const COST_OF_A_SEAL = 10;

export async function sealFindings({ ledger }: Services): Promise<SealFinding[]> {
  return (await load(ledger, sealChecks, CHECK_ID))?.data.findings ?? [];
}

/** Checks what was found before, the newest `count` timelines, and as many from where the last run has stopped. */
export async function checkSeals(services: TimelineServices, count: number): Promise<void> {
  const { config, ledger, now } = services;
  const names = new SealStore(services).names();
  const known = (await load(ledger, sealChecks, CHECK_ID))?.data;
  if (!known && (await names.inForceFrom(0, 1)).length === 0) return;

  const check = new Check(services, names);
  for (const number of new Set(known?.findings.map(({ seal }) => seal))) {
    const ids = known?.findings.flatMap(({ id, seal }) => (seal === number ? id : [])) ?? [];
    const name = await names.inForce(number);
    if (name) await check.seal(name, (leaves) => leaves.filter(({ id }) => ids.includes(id)));
  }
  const afterNewest = await check.walk({ seal: Infinity, leaf: 0 }, count);
  const next = afterNewest && (await check.walk(known?.next ?? afterNewest, count));

  const today = localDay(now(), config.timeZone);
  const gone = names.gaps().map((number) => sealFinding(number, today));
  const data = { next, findings: [...check.findings.values(), ...gone].slice(0, MOST_FINDINGS) };
  await retryOnConflict(async () => {
    const stored = await load(ledger, sealChecks, CHECK_ID);
    await ledger.commit(
      stored ? sealChecks.advance(stored, { data }) : sealChecks.create(CHECK_ID, { state: 'checked', data }),
    );
  });
}

function sealFinding(seal: number, day: string): SealFinding {
  return { id: `seal-${seal}`, day, lacks: 'seal', seal };
}

class Check {
  /** By ID, since several seals may cover one timeline. */
  readonly findings = new Map<string, SealFinding>();
  private readonly store: SealStore;

  constructor(
    private readonly services: TimelineServices,
    private readonly names: SealNames,
  ) {
    this.store = new SealStore(services);
  }

  /** Checks about `count` leaves from `start` on. Returns where to go on, or undefined after the oldest seal. */
  async walk(start: Place, count: number): Promise<Place | undefined> {
    let left = count;
    for await (const name of this.names.newestFirst(start.seal)) {
      if (!name.isInForce) continue;
      const first = name.number === start.seal ? start.leaf : 0;
      if (left <= 0) return { seal: name.number, leaf: first };
      const end = first + left;
      const size = await this.seal(name, (leaves) => leaves.slice(first, end));
      if (end < size) return { seal: name.number, leaf: end };
      left -= Math.max(size - first, COST_OF_A_SEAL);
    }
    return undefined;
  }

  /** Checks the leaves that `pick` chooses, and returns how many the seal has. */
  async seal(name: SealName, pick: (leaves: Leaf[]) => Leaf[]): Promise<number> {
    const seal = await this.store.read(name);
    const leaves = await this.store.leavesOf(seal);
    const day = localDay(new Date(seal.sealed), this.services.config.timeZone);
    const isWhole = leaves.length > 0 && rootOf(leaves.map(({ head }) => head)) === seal.root;
    // A sweep that looks ahead seals up to the present, when a commit may just be under way.
    const complete = after(new Date(seal.before), -MINUTE).toISOString();
    const changed = await changedTimelines(this.services, pick(leaves), complete);
    const found: SealFinding[] = isWhole
      ? changed.map((id) => ({ id, day, lacks: 'timeline', seal: name.number }))
      : [sealFinding(name.number, day)];
    for (const one of found) this.findings.set(one.id, one);
    return leaves.length;
  }
}
