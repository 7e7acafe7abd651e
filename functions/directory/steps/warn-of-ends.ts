import { inEnglish, joined, type Text } from '../../shared/phrases/phrase.js';
import type { Services } from '../../shared/work/services.js';
import type { End } from '../model.js';
import { MAILS } from '../phrases/mails.js';
import { isCertificateEnd, isNear, nearestEnds, unrenewed } from '../rules/watch.js';
import { reportToMonitoring } from './monitoring.js';

/**
 * Tells monitoring of the CRLs and CA certificates that are near or past their end, and returns the nearest ends.
 * `owner` is the domain, export or subscription that has them, and `about` the ID of its item.
 */
export async function warnOfEnds(
  services: Services,
  about: string,
  owner: Text,
  found: End[],
): Promise<End[]> {
  const ends = unrenewed(found);
  for (const isCertificate of [false, true]) {
    const near = ends.filter((end) => isCertificateEnd(end) === isCertificate && isNear(end, services.now()));
    if (near.length === 0) continue;
    const lines = joined(near.map(MAILS.end), '');
    const [subject, text] = isCertificate
      ? [MAILS.endingCertificateSubject({ owner }), MAILS.endingCertificates({ lines })]
      : [MAILS.staleListSubject({ owner }), MAILS.staleLists({ lines })];
    // A certificate is warned of for weeks, and an alarm that stood so long would hide that of a CRL.
    services.log[isCertificate ? 'info' : 'warn'](inEnglish(subject), { count: near.length });
    await reportToMonitoring(services, { topic: inEnglish(subject) + inEnglish(text), about, subject, text });
  }
  return nearestEnds(ends);
}
