import { X509Certificate } from 'node:crypto';

export interface Trust {
  /** Certificates that are trusted themselves, or as the issuers of others. */
  anchors: X509Certificate[];
  /** The common names that a signer may have. Empty for any. */
  names: string[];
}

export function certificatesIn(pem: string): X509Certificate[] {
  return (pem.match(/-----BEGIN CERTIFICATE-----.+?-----END CERTIFICATE-----/gs) ?? []).map(
    (one) => new X509Certificate(one),
  );
}

const LONGEST_CHAIN = 6;

/** Whether a chain leads from the signer, by way of the certificates that it brings, to an anchor. No CRL is asked. */
export function isTrusted(
  signer: X509Certificate,
  brought: X509Certificate[],
  { anchors, names }: Trust,
  at: Date,
): boolean {
  const isValid = ({ validFrom, validTo }: X509Certificate): boolean =>
    new Date(validFrom) <= at && at <= new Date(validTo);
  const commonNames = [signer.toLegacyObject().subject?.CN ?? []].flat();
  if (names.length > 0 && !commonNames.some((name) => names.includes(name))) return false;
  const issuers = [...anchors, ...brought].filter((one) => one.ca && isValid(one));
  let reached = isValid(signer) ? [signer] : [];
  for (let length = 0; length < LONGEST_CHAIN; length++) {
    if (reached.some(({ raw }) => anchors.some((anchor) => anchor.raw.equals(raw)))) return true;
    reached = issuers.filter((issuer) =>
      reached.some((one) => one.checkIssued(issuer) && one.verify(issuer.publicKey)),
    );
  }
  return false;
}
