// What makes an XML signature one of the XAdES baseline.
import { createHash, type X509Certificate } from 'node:crypto';
import { type Markup, xml } from './markup.js';
import { ALGORITHMS } from './signature.js';
import { issuerSerialOf, parseCertificate } from './signing-certificate.js';

const XADES = 'http://uri.etsi.org/01903/v1.3.2#';
export const SIGNED_PROPERTIES_TYPE = 'http://uri.etsi.org/01903#SignedProperties';

/** `objects` has the Id of each Reference to a file, with that file's type. */
export function signedProperties(
  id: string,
  certificate: X509Certificate,
  time: Date,
  objects: { id: string; mimeType: string }[],
): Markup {
  const formats = objects.map(
    (object) => xml`<xades:DataObjectFormat ObjectReference="#${object.id}">
      <xades:MimeType>${object.mimeType}</xades:MimeType>
    </xades:DataObjectFormat>`,
  );
  return xml`<xades:SignedProperties Id="${id}">
    <xades:SignedSignatureProperties>
      <xades:SigningTime>${time.toISOString().replace(/\.\d+/, '')}</xades:SigningTime>
      <xades:SigningCertificateV2><xades:Cert>
        <xades:CertDigest>
          <dsig:DigestMethod Algorithm="${ALGORITHMS.sha256}"/>
          <dsig:DigestValue>${createHash('sha256').update(certificate.raw).digest('base64')}</dsig:DigestValue>
        </xades:CertDigest>
        <xades:IssuerSerialV2>${issuerSerialOf(parseCertificate(certificate)).toString('base64')}</xades:IssuerSerialV2>
      </xades:Cert></xades:SigningCertificateV2>
    </xades:SignedSignatureProperties>
    <xades:SignedDataObjectProperties>${formats}</xades:SignedDataObjectProperties>
  </xades:SignedProperties>`;
}

/** The Object that holds the properties. `token` is a time-stamp over the canonical SignatureValue. */
export function qualifyingProperties(signatureId: string, signed: Markup, token?: Buffer): Markup {
  const unsigned =
    token &&
    xml`<xades:UnsignedProperties><xades:UnsignedSignatureProperties><xades:SignatureTimeStamp>
      <dsig:CanonicalizationMethod Algorithm="${ALGORITHMS.c14n}"/>
      <xades:EncapsulatedTimeStamp>${token.toString('base64')}</xades:EncapsulatedTimeStamp>
    </xades:SignatureTimeStamp></xades:UnsignedSignatureProperties></xades:UnsignedProperties>`;
  return xml`<dsig:Object>
    <xades:QualifyingProperties xmlns:xades="${XADES}" Target="#${signatureId}">${signed}${unsigned}</xades:QualifyingProperties>
  </dsig:Object>`;
}
