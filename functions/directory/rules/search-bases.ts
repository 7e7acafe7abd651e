import { Dn } from '../../shared/dn.js';
import { domainRootOf, PUBLIC_KEY_SERVICES } from '../config/active-directory.js';
import type { ExportJob } from '../config/export.js';

// NTAuthCertificates and Enrollment Services lie beside these, and are no CAs of their own.
const PLACES = ['AIA', 'Certification Authorities', 'CDP'];

/** Where an export searches. For Active Directory's CAs, the forest's root stands for the places where Windows has them. */
export function searchBases({ activeDirectory, type, subtree }: ExportJob): Dn[] {
  const given = Dn.parse(subtree);
  const forest = domainRootOf(given);
  const services = Dn.parse(PUBLIC_KEY_SERVICES).moved(Dn.ROOT, forest);
  const isAbovePlaces =
    activeDirectory && type === 'CA' && given.isWithin(forest) && services.isWithin(given);
  return isAbovePlaces ? PLACES.map((place) => services.child('cn', place)) : [given];
}
