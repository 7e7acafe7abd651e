// An entry's details may name a person. A seal covers only their keyed digest, so erasing them does not break it.
import { createHmac, randomBytes } from 'node:crypto';
import type { TimelineRow } from './timelines.js';

export const newSalt = (): string => randomBytes(16).toString('hex');

export const hasDetails = ({ events }: Pick<TimelineRow, 'events'>): boolean =>
  events.some(({ detail, phrase }) => detail !== undefined || phrase !== undefined);

/** JSON with sorted keys, since DynamoDB keeps no order. */
export function sortedJson(value: unknown): string {
  return JSON.stringify(value, (_, part: unknown) =>
    typeof part === 'object' && part !== null && !Array.isArray(part)
      ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1)))
      : part,
  );
}

/** The text of which `detailsDigest` is the HMAC. */
export const detailsText = ({ events }: TimelineRow): string =>
  sortedJson(events.map(({ detail, phrase }) => ({ detail, phrase })));

/** Undefined if the row has never had details. A stored digest counts only where the details are gone. */
export function detailsDigest(row: TimelineRow): string | undefined {
  if (!hasDetails(row)) return row.digest;
  return createHmac('sha256', row.salt ?? '')
    .update(detailsText(row))
    .digest('hex');
}

export function withoutDetails(row: TimelineRow): TimelineRow {
  const { salt = newSalt(), events, ...kept } = row;
  return {
    ...kept,
    events: events.map(({ detail, phrase, ...event }) => event),
    digest: detailsDigest({ ...row, salt }),
  };
}
