import {
  EVENTS_PREFIX,
  isUnindexed,
  itemKey,
  storedTimelineRow,
  timelineRow,
  writtenRow,
} from '../../../functions/shared/adapters/ledger-rows.js';

/** The timelines of a `MemoryLedger`. */
export class MemoryTimelines {
  constructor(readonly ledger) {}

  async rowsOf(id) {
    const { pk } = itemKey(id);
    const rows = this.ledger.rows((row) => row.pk === pk && row.sk.startsWith(EVENTS_PREFIX));
    return timelineRow
      .array()
      .parse(structuredClone(rows))
      .sort((a, b) => a.version - b.version);
  }

  async writtenBetween(from, before, limit) {
    if (before <= from) return { rows: [], upTo: from };
    const all = writtenRow
      .array()
      .parse(
        this.ledger.rows(({ writtenShard, at }) => writtenShard !== undefined && at >= from && at < before),
      )
      .sort((a, b) => a.at.localeCompare(b.at));
    const upTo = all.slice(limit).find(({ at }) => at > from)?.at ?? before;
    return { rows: all.filter(({ at }) => at < upTo), upTo };
  }

  async rewrite(id, rows) {
    this.ledger.putRows(rows.map((row) => JSON.parse(JSON.stringify(storedTimelineRow(id, row)))));
  }

  async indexOlderRows(cursor, limit) {
    const start = Number(cursor ?? 0);
    const older = this.ledger
      .rows()
      .slice(start, start + limit)
      .filter(isUnindexed);
    for (const row of older) await this.rewrite(writtenRow.parse(row).id, [timelineRow.parse(row)]);
    return {
      added: older.length,
      next: start + limit < this.ledger.table.size ? String(start + limit) : undefined,
    };
  }
}
