// Messages as delivery services and providers write them, made without the product's writers, and signed by xmlsec1.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { SOAP_11 } from './delivery.js';
import { fileWith, folderWith } from './files.js';

const ZUSE_2 = 'http://reference.e-government.gv.at/namespace/zustellung/msg/phase2/20181206#';
const DSIG = 'http://www.w3.org/2000/09/xmldsig#';

/** A root CA, a CA below it, and two signers that this has certified. */
export function signers() {
  const cwd = folderWith();
  const make = (name, issuer, isCa) => {
    const key = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes', '-keyout', `${name}.key`];
    const by = issuer ? ['-CA', `${issuer}.pem`, '-CAkey', `${issuer}.key`] : [];
    const kind = ['-addext', `basicConstraints=critical,CA:${isCa}`];
    execFileSync(
      'openssl',
      ['req', '-x509', ...key, ...by, ...kind, '-subj', `/CN=${name}`, '-out', `${name}.pem`],
      { cwd, stdio: 'pipe' },
    );
  };
  for (const step of [
    ['Root', '', true],
    ['Sub', 'Root', true],
    ['Dienst', 'Sub', false],
    ['Kunde', 'Sub', false],
    ['Enkel', 'Kunde', false],
    ['Fremd', '', false],
  ])
    make(...step);
  const file = (name) => join(cwd, `${name}.pem`);
  return {
    file,
    pem: (name) => readFileSync(file(name), 'utf8'),
    /** Signs the message that has `<!--signature-->` in it, with inclusive C14N and SHA-512 as a real service does. */
    sign(message, { by = ['Dienst', 'Sub'], uri = '', idOn } = {}) {
      const template = `<d:Signature xmlns:d="${DSIG}"><d:SignedInfo>
        <d:CanonicalizationMethod Algorithm="http://www.w3.org/TR/2001/REC-xml-c14n-20010315"/>
        <d:SignatureMethod Algorithm="http://www.w3.org/2001/04/xmldsig-more#ecdsa-sha512"/>
        <d:Reference URI="${uri}"><d:Transforms><d:Transform Algorithm="${DSIG}enveloped-signature"/></d:Transforms>
        <d:DigestMethod Algorithm="http://www.w3.org/2001/04/xmlenc#sha512"/><d:DigestValue/></d:Reference>
        </d:SignedInfo><d:SignatureValue/><d:KeyInfo><d:X509Data/></d:KeyInfo></d:Signature>`;
      const key = [`${by[0]}.key`, ...by.map((name) => `${name}.pem`)].join(',');
      const args = [
        '--sign',
        '--privkey-pem',
        key,
        ...(idOn ? ['--id-attr:Id', idOn] : []),
        fileWith(message.replace('<!--signature-->', template)),
      ];
      return String(
        execFileSync('xmlsec1', args, { cwd, env: { ...process.env, SSL_CERT_FILE: '/dev/null' } }),
      ).replace(/^<\?xml.*\n/, '');
    },
  };
}

export const inEnvelope = (message) =>
  `<s:Envelope xmlns:s="${SOAP_11}" xmlns:x="urn:other"><s:Body>${message}</s:Body></s:Envelope>`;

/** Each alert is its time, with a `!` before it if it has failed. */
export const alerts = (...all) =>
  `<NotificationsPerformed>${all
    .map(
      (one) =>
        `<RecipientNotification><Timestamp>${one.replace('!', '')}</Timestamp>${one[0] === '!' ? '<Failed>true</Failed>' : ''}</RecipientNotification>`,
    )
    .join('')}</NotificationsPerformed>`;

export const accepted = (...all) => `<Accepted>${alerts(...all)}</Accepted>`;
export const deliveryError = (...all) =>
  `<DeliveryError>${alerts(...all)}<ErrorInfo><Code>600</Code></ErrorInfo></DeliveryError>`;

const idsOf = (id) =>
  `<DeliverySystem>urn:x</DeliverySystem><ZSDeliveryID>ZS-${id}</ZSDeliveryID><AppDeliveryID>${id}</AppDeliveryID>`;

export const notification = (id, at, answer) =>
  `<DeliveryNotification xmlns="${ZUSE_2}" Id="all">${idsOf(id)}<Timestamp>${at}</Timestamp>${answer}<!--signature--></DeliveryNotification>`;

export const requestStatus = (id, name, more = '') =>
  `<DeliveryRequestStatus xmlns="${ZUSE_2}" Version="2.4.0"><${name}>${idsOf(id)}${more}</${name}><!--signature--></DeliveryRequestStatus>`;

export const dualStatus = (id, code, result = '') =>
  inEnvelope(`<DualNotificationRequest xmlns="urn:dual"><AppDeliveryID>${id}</AppDeliveryID><DualDeliveryID>DD-${id}</DualDeliveryID>
    <Result>${result}</Result><Status><Code>${code}</Code></Status></DualNotificationRequest>`);

export const enclosing = (proof) =>
  `<NotificationChannel><EDeliveryNotification><BinaryDeliveryNotification>${btoa(proof)}</BinaryDeliveryNotification></EDeliveryNotification></NotificationChannel>`;

/** A scan, with the Post's data if there are statuses. Each is its text and its day. */
export const receipt = (...statuses) =>
  `<NotificationChannel><PostalNotification><ScannedData><BinaryDocument MIMEType="application/pdf"><Content>JVBERg==</Content></BinaryDocument>
    <ExtractedMetaData><Nachweis xmlns="urn:post"><Sendung>${statuses
      .map(
        ([text, day]) =>
          `<SendungStatus><StatusID>7</StatusID><StatusText>${text}</StatusText><Datum>${day}</Datum></SendungStatus>`,
      )
      .join(
        '',
      )}</Sendung></Nachweis></ExtractedMetaData></ScannedData></PostalNotification></NotificationChannel>`;

export const POSTAL = `<p:PostalAddress><p:PostalCode>1010</p:PostalCode><p:Municipality>Wien</p:Municipality>
  <p:DeliveryAddress><p:StreetName>Ring</p:StreetName><p:BuildingNumber>1</p:BuildingNumber></p:DeliveryAddress></p:PostalAddress>`;

/** The stand-ins reach Mustermann, who picks up, and Musterfrau, who does not. Abwesend collects no paper. */
export const personNamed = (familyName, addresses = POSTAL) =>
  `<p:PhysicalPerson><p:Name><p:GivenName>Alex</p:GivenName><p:FamilyName>${familyName}</p:FamilyName></p:Name><p:DateOfBirth>1975-01-15</p:DateOfBirth></p:PhysicalPerson>${addresses}`;

/** The documents in a request to either. */
export const documentsIn = (message) =>
  [...String(message).matchAll(/<Content>([^<]+)/g)].map(([, content]) => Buffer.from(content, 'base64'));
