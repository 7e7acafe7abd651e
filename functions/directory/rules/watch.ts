import { excerpt } from '../../shared/text.js';
import { after, DAY, HOUR, MINUTE } from '../../shared/time.js';
import type { EndWarnings } from '../config/fields.js';
import type { Domain } from '../config/schema.js';
import type { Attributes } from '../formats/attributes.js';
import { readCertificate } from '../formats/certificate.js';
import { REVOCATION_LISTS, readCrl } from '../formats/crl.js';
import type { End } from '../model.js';

export const WATCH_EVERY = 15 * MINUTE;

export const isCertificateEnd = ({ attribute }: End): boolean => attribute === 'cACertificate';

/**
 * When an entry's CRLs and certificates end. A warning covers at most the last quarter of a life, since a CRL that
 * lives for a few hours would otherwise always count as near its end.
 */
export function endsIn(
  dn: string,
  attributes: Attributes,
  settings: EndWarnings,
): (End & { subject?: string })[] {
  const end = (attribute: string, from: Date, to: Date, margin: number): End => ({
    dn: excerpt(dn, 500),
    attribute,
    at: to.toISOString(),
    warnFrom: after(to, -Math.min(margin, (+to - +from) / 4)).toISOString(),
  });
  const lists = REVOCATION_LISTS.flatMap((attribute) =>
    attributes.values(attribute).flatMap((der) => {
      const { thisUpdate, nextUpdate } = readCrl(der) ?? {};
      return thisUpdate && nextUpdate
        ? end(attribute, thisUpdate, nextUpdate, settings.crlWarningHours * HOUR)
        : [];
    }),
  );
  const certificates = attributes.values('cACertificate').flatMap((der) => {
    const { subject, validFrom, validTo } = readCertificate(der) ?? {};
    if (!validFrom || !validTo || Number.isNaN(+validFrom + +validTo)) return [];
    return { ...end('cACertificate', validFrom, validTo, settings.certificateWarningDays * DAY), subject };
  });
  return [...lists, ...certificates];
}

/** Leaves out each certificate that was renewed, in its own entry or another, and sorts the rest by their end. */
export function unrenewed(ends: (End & { subject?: string })[]): End[] {
  const sorted = ends.toSorted((a, b) => a.at.localeCompare(b.at));
  const last = new Map(sorted.map((end) => [end.subject, end]));
  return sorted
    .filter((end) => end.subject === undefined || last.get(end.subject) === end)
    .map(({ subject: _, ...end }) => end);
}

/** The few ends that a job's item keeps: of CRLs and of certificates, the first to come and the first to be warned of. */
export function nearestEnds(sorted: End[]): End[] {
  const nearest = [false, true].flatMap((isCertificate) => {
    const ends = sorted.filter((end) => isCertificateEnd(end) === isCertificate);
    return [ends[0], ends.toSorted((a, b) => a.warnFrom.localeCompare(b.warnFrom))[0]];
  });
  return [...new Set(nearest)].flatMap((end) => end ?? []);
}

export const isNear = ({ warnFrom }: End, now: Date): boolean => new Date(warnFrom) <= now;

/** Whether a domain has sent nothing for too long. One that has never sent a file has not joined yet, and is not silent. */
export function isSilent({ silentAfterHours }: Domain, lastFileAt: string | undefined, now: Date): boolean {
  if (silentAfterHours === 0 || lastFileAt === undefined) return false;
  return +now - Date.parse(lastFileAt) > silentAfterHours * HOUR;
}
