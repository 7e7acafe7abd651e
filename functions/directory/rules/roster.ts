// What an export has found and sent. Times of change cannot show who has left, who has joined a group, or what another
// replica knows, but a comparison with the last run can.
import * as z from 'zod';
import { Dn, dnFault } from '../../shared/dn.js';
import { SECOND } from '../../shared/time.js';
import type { ExportJob } from '../config/export.js';
import { urlsOf } from '../config/fields.js';
import type { Scope } from '../formats/file-name.js';
import { joinsAuthorities } from './join-authorities.js';
import { exportFilter } from './search-filter.js';

/** Whether an export compares with its roster. Any other takes what has changed since its watermark, as the spec has it. */
export function keepsRoster(job: ExportJob): boolean {
  const hasSeveralServers = job.activeDirectory || urlsOf(job.server).length > 1;
  const dependsOnGroups = /memberOf/i.test(exportFilter(job) + job.public?.attribute);
  return job.type === 'CA' || job.leavers.delete || hasSeveralServers || dependsOnGroups;
}

/** The stamp of an entry that the next run must read again in any case. */
export const UNSURE = '';

const source = z.object({
  /** Differs once the entry has changed. Undefined for an entry that no search has found, since a hook made it up. */
  stamp: z.string().optional(),
  /** The key of its DN in the exchange directory. */
  target: z.string().optional(),
});

/** `time` is the latest time of change that central may have for the entry, in milliseconds. */
const sent = z.object({ dn: z.string(), time: z.number() });

export const rosterSchema = z.object({
  /** The domain's entries, by the keys of their DNs. */
  sources: z.array(z.tuple([z.string(), source])),
  /** The entries that central has, or may have, by the keys of their DNs there. */
  sent: z.array(z.tuple([z.string(), sent])),
});
export type StoredRoster = z.output<typeof rosterSchema>;

const keyOf = (dn: string): string => (dnFault(dn) ? dn : Dn.parse(dn).key);

/** One run's comparison with the roster of the last. An entry is noted as found, read, converted and sent, in that order. */
export class Roster {
  private readonly before: Map<string, z.output<typeof source>>;
  private readonly sources = new Map<string, z.output<typeof source>>();
  private readonly sent: Map<string, z.output<typeof sent>>;
  private readonly deleted = new Set<string>();
  /** The DNs of this run's search as the server spells them, by their keys. */
  private readonly found = new Map<string, string>();

  constructor(
    private readonly job: ExportJob,
    private readonly stored: StoredRoster | undefined,
    scope: Scope,
    private readonly fileTime: Date,
  ) {
    this.before = new Map(stored?.sources);
    this.sent = new Map(stored?.sent);
    // No search finds what a hook has made up, so only a full run can tell that it is gone.
    if (scope === 'diff')
      for (const [key, row] of this.before) if (row.stamp === undefined) this.sources.set(key, row);
  }

  noteFound(dn: string, stamp: string): void {
    const key = keyOf(dn);
    this.found.set(key, dn);
    this.sources.set(key, { stamp, target: this.before.get(key)?.target });
  }

  /** The DNs that a diff must read: what is new or has changed, and what shares its DN at central with that or with what is gone. */
  changed(): string[] {
    const groupOf = (key: string): string =>
      joinsAuthorities(this.job)
        ? Dn.parse(key)
            .leaf.map(({ value }) => value)
            .join()
        : (this.before.get(key)?.target ?? key);
    const differs = (key: string): boolean => {
      const stamp = this.before.get(key)?.stamp;
      return stamp === UNSURE || stamp !== this.sources.get(key)?.stamp;
    };
    const gone = [...this.before.keys()].filter((key) => !this.sources.has(key));
    const groups = new Set([...gone, ...[...this.found.keys()].filter(differs)].map(groupOf));
    return [...this.found].flatMap(([key, dn]) => (groups.has(groupOf(key)) ? dn : []));
  }

  /** Notes that an entry goes to the conversion. If it never gets there, a hook has dropped it, and it has left. */
  noteRead(dn: string): void {
    const key = keyOf(dn);
    this.sources.set(key, { stamp: this.sources.get(key)?.stamp, target: undefined });
  }

  /** Without `target`, the entry is faulty. It keeps what it has at central, since a fault is no reason to delete. */
  noteConverted(dn: string, target: Dn | undefined): void {
    const key = keyOf(dn);
    // A faulty CRL may become good without changing, once its CA's new certificate is there.
    const stamp = !target && this.job.type === 'CA' ? UNSURE : this.sources.get(key)?.stamp;
    this.sources.set(key, { stamp, target: target?.key ?? this.before.get(key)?.target });
  }

  /**
   * Notes that an entry is sent, and returns its time of change. That never goes back, as it could on another replica.
   * An entry that central lacks is dated now, or the tombstone of someone who has come back would keep them out.
   */
  noteSent(target: Dn, modifiedAt: Date): Date {
    const earliest = this.sent.get(target.key)?.time ?? (this.stored ? +this.fileTime : 0);
    const time = Math.max(+modifiedAt, earliest);
    this.sent.set(target.key, { dn: String(target), time });
    return new Date(time);
  }

  noteDeleted(target: Dn): void {
    this.deleted.add(target.key);
    this.sent.set(target.key, { dn: String(target), time: +this.fileTime + SECOND });
  }

  /** The DNs at central that no entry of the domain converts to any more. */
  leavers(): string[] {
    const targets = new Set([...this.sources.values()].map(({ target }) => target));
    return [...this.sent].flatMap(([key, { dn }]) => (targets.has(key) || this.deleted.has(key) ? [] : dn));
  }

  get sentBefore(): number {
    return this.stored?.sent.length ?? 0;
  }

  /** Leaves a leaver to central's clean-up. */
  forget(dn: string): void {
    this.sent.delete(keyOf(dn));
  }

  /** The roster for as long as it is open whether the file has arrived. After a crash, all that it has is sent again. */
  whileSending(): StoredRoster {
    const isSame = (key: string): boolean => this.before.get(key)?.stamp === this.sources.get(key)?.stamp;
    return {
      sources: [...this.before].map(([key, row]) => [key, isSame(key) ? row : { ...row, stamp: UNSURE }]),
      sent: [...this.sent],
    };
  }

  afterSending(): StoredRoster {
    return { sources: [...this.sources], sent: [...this.sent].filter(([key]) => !this.deleted.has(key)) };
  }
}
