import * as z from 'zod';
import {
  accountName,
  controlFile,
  customDomain,
  eraseAfterDays,
  mailAddress,
  named,
  pemCertificates,
  publicUrl,
  secretName,
  silentAfterDays,
  someOf,
  throttling,
  webAclArn,
} from '../../shared/config/fields.js';
import { seal } from './seal.js';
import { serverSettings, wayOutSettings } from './servers.js';

const identifier = z.string().regex(/^\w[\w.-]{0,59}$/, 'must be 1 to 60 letters, digits, "_", "-" or "."');
const text = z.string().min(1);

const service = z.strictObject({
  url: z
    .url({ protocol: /^https?$/, error: 'must be a URL such as https://service.example.org/soap' })
    .describe('Its address. Production needs https.'),
  trust: pemCertificates,
  clientCertificate: secretName.optional().describe('The secret with our TLS key and certificate, in PEM.'),
});
export type Service = z.output<typeof service>;

const szr = service.extend({
  vkz: text.describe('The Verwaltungskennzeichen for which the bPK is encrypted.'),
  reason: text
    .default('Elektronische Zustellung')
    .describe('The reason that we give for each conversion, as its `Begruendung`.'),
  pvp: z
    .strictObject({
      participantId: text.describe("Our organisation's ID."),
      userId: text.describe("This system's user ID."),
      cn: text.describe("This system's name."),
      ouId: text.describe('The ID of our unit, as `gvOuId`.'),
      ou: text.describe('The name of our unit.'),
      role: text.describe('The role that lets us convert a bPK.'),
    })
    .describe('Who we are in the Portalverbund.'),
});

const keyGroup = z.strictObject({
  by: z
    .enum(['kms', 'secret', 'moa-ss'])
    .default('kms')
    .describe(
      'Where the key is: in AWS KMS, made by the stack; in the secret; or in MOA-SS, under the name of the group.',
    ),
  secret: secretName
    .optional()
    .describe(
      'The secret with the certificate in PEM, and with `by: secret` the key too. MOA-SS needs none.',
    ),
});

const xmlProfile = z.strictObject({
  fileName: text.describe('The name under which the recipient gets the document. Spec: `FileName`.'),
  mimeType: text.default('text/xml').describe("The document's type. Spec: `MIMEType`."),
  resultingMimeType: text
    .optional()
    .describe('The type of what its stylesheet writes. Spec: `ResultingMIMEType`.'),
  signatureXPath: text
    .default('/*')
    .describe('The element that the signature goes into. Spec: `SignatureXPath`.'),
  signatureIndex: z
    .int()
    .min(0)
    .default(0)
    .describe("How many of that element's child nodes come before the signature. Spec: `Index`."),
  namespaces: z
    .record(z.string(), text)
    .default({})
    .describe('The namespace of each prefix in `signatureXPath`.'),
  signatureStylesheet: text
    .optional()
    .describe(
      'The text of an XSLT 1.0 stylesheet, whose output is signed in place of the document. Spec: `SignatureStylesheet`.',
    ),
  previewStylesheet: z
    .strictObject({
      fileName: text.describe('The name under which the recipient gets it.'),
      xml: text.describe('Its text.'),
    })
    .optional()
    .describe(
      'A stylesheet that goes along, for the recipient to view the document with. Spec: `PreviewStylesheet`.',
    ),
});

export const profile = z.strictObject({
  sender: z
    .strictObject({
      name: text.describe('The name of the public body.'),
      organization: text.optional().describe('Its department.'),
      street: text.describe('Its street.'),
      building: text.describe('Its house number.'),
      postalCode: text.describe('Its postal code.'),
      municipality: text.describe('Its town.'),
    })
    .describe('Who the recipient sees as the sender.'),
  keyGroups: z.array(identifier).default([]).describe('The key groups that it may sign with.'),
  seal,
  referenceHosts: z
    .array(
      z
        .string()
        .regex(
          /^[a-z0-9.-]+(:(\d+|\*))?$/,
          'must be a host such as files.example.org or files.example.org:8443',
        ),
    )
    .default([])
    .describe('The hosts that its documents may be fetched from: `host`, `host:port` or `host:*`.'),
  referenceTrust: pemCertificates.describe(
    "The CAs that may vouch for those hosts, in PEM. Default: Node's public ones.",
  ),
  notify: z
    .strictObject({
      soap: service.optional().describe('The service that each notification is posted to.'),
      mail: z
        .array(mailAddress)
        .default([])
        .describe('Who gets each notification as the attachment of a mail.'),
    })
    .refine(({ soap, mail }) => soap || mail.length > 0, 'needs "soap" or "mail"')
    .describe('Where its notifications go. It needs one of the two ways, and may have both.'),
  ...wayOutSettings,
  account: accountName.optional().describe('Its SFTP account. Default: its name.'),
  controlFile,
  silentAfterDays: silentAfterDays(14),
});

const retries = (attempts: number, intervalSeconds: number) =>
  z
    .strictObject({
      attempts: z
        .int()
        .min(1)
        .default(attempts)
        .describe('How often it is tried before it waits for an operator.'),
      intervalSeconds: z
        .int()
        .min(1)
        .default(intervalSeconds)
        .describe('The time between two attempts. The sweep rounds it up to minutes.'),
    })
    .prefault({});

export const deliverySchema = z.strictObject({
  eraseAfterDays,
  retentionDays: z
    .int()
    .min(14)
    .default(30)
    .describe('How long answers, notifications, proofs and refused drops are kept.'),
  container: z
    .enum(['mime', 'xml'])
    .default('mime')
    .describe('How the documents are packed: as MIME parts, or in our XML container.'),
  cipher: z
    .enum(['aes-256-cbc', 'des-ede3-cbc'])
    .default('aes-256-cbc')
    .describe('What containers are encrypted with. `des-ede3-cbc` is the Triple DES of the spec.'),
  sector: z
    .enum(['ZU', 'ZS'])
    .default('ZU')
    .describe('How we name the sector of delivery in what we send. Both are read.'),
  endpoint: z
    .strictObject({
      ...throttling,
      domain: customDomain
        .extend({
          truststore: z
            .string()
            .regex(/^s3:\/\/[^/]+\/.+/, 'must be s3://bucket/key')
            .optional()
            .describe('The CAs of the callers, as `s3://bucket/key`. It turns on mutual TLS.'),
        })
        .optional()
        .describe("A name of your own for the endpoint. Point it at the stack's output `DomainTarget`."),
      webAclArn,
      url: publicUrl.describe(
        "The address in the WSDL and for proofs, if not the domain's or the gateway's. {api} stands for the gateway's ID.",
      ),
    })
    .prefault({})
    .describe('The SOAP endpoint. Its throttle counts all callers together.'),
  retries: z
    .strictObject({
      references: retries(10, 120).describe('Fetching the documents that a request refers to.'),
      signing: retries(10, 120).describe('Signing by MOA-SS, and asking for a time-stamp.'),
      handOver: retries(24, 300).describe('The hand-over to the delivery server.'),
      notification: retries(24, 300).describe('Posting a notification to the application.'),
    })
    .prefault({})
    .describe('How often, and how far apart, each step is tried while a connection fails.'),
  workers: z
    .int()
    .min(2)
    .max(1000)
    .default(10)
    .describe('How many requests are signed and handed over at once, at most.'),
  zustellkopf: service
    .optional()
    .describe(
      'The service that knows at which delivery servers a recipient is registered. Needed for ZUSEMSG 1.4.1.',
    ),
  szr: szr.optional().describe("The Stammzahlenregister. Needed for requests with another sector's bPK."),
  moaSs: service.optional().describe('The signature service. Needed for key groups with `by: moa-ss`.'),
  timeStamping: service
    .optional()
    .describe('A time-stamp authority by RFC 3161. With it, each seal has level B-T.'),
  servers: someOf(identifier, service.extend(serverSettings), 'delivery server').describe(
    'The delivery servers and providers. Those with ZUSEMSG 1.4.1 go by the names that the Zustellkopf gives.',
  ),
  preferredServers: z
    .array(identifier)
    .default([])
    .describe('Which servers win among equals, the best first.'),
  keyGroups: z
    .record(identifier, keyGroup)
    .transform(named)
    .prefault({})
    .describe('The signing keys, by the name that a request gives. Spec: `SignatureProfileID`.'),
  xmlProfiles: z
    .record(text, xmlProfile)
    .transform(named)
    .prefault({})
    .describe(
      'What is known of a sort of XML document, so that a request need only name it. Spec: `XMLProfileID`.',
    ),
  profiles: someOf(identifier, profile, 'profile').describe(
    'The sender applications, by name. Spec: `ProfileID`.',
  ),
});

export type DeliveryConfig = z.output<typeof deliverySchema>;
export type Profile = DeliveryConfig['profiles'][number];
export type Server = DeliveryConfig['servers'][number];
export type KeyGroup = DeliveryConfig['keyGroups'][number];
export type XmlProfile = DeliveryConfig['xmlProfiles'][number];
export type Szr = NonNullable<DeliveryConfig['szr']>;

declare module '../../shared/config/schema.js' {
  interface Sections {
    delivery?: DeliveryConfig | undefined;
  }
}
