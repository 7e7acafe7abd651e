// Stand-ins for the SZR and the Zustellkopf, with three made-up recipients.
import { X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import * as z from 'zod';
import { xml } from '../../../functions/delivery/formats/markup.js';
import { identification, receiver } from '../../../functions/delivery/formats/person.js';
import { envelope, withMessage } from '../../../functions/delivery/formats/soap.js';
import { textAt } from '../../../functions/delivery/formats/xml.js';
import type { StandIn } from './stand-in.js';

const RECIPIENTS = [
  {
    name: 'Max Mustermann',
    born: '1975-01-15',
    ids: ['MAX-ZU', 'MAX-ENCRYPTED'],
    otherBpk: 'MAX-SA',
    addresses: ['max@example.org', '+43 1 2345678', '1010 Ring 1'],
    hasCertificate: true,
    mimeTypes: ['*/*'],
  },
  {
    name: 'Erika Musterfrau',
    born: '1964-08-12',
    ids: ['ERIKA-ZU'],
    addresses: ['erika@example.org'],
    hasCertificate: false,
    mimeTypes: ['application/pdf', 'text/*'],
  },
  {
    name: 'FooBar GmbH',
    ids: ['123456a'],
    addresses: ['office@example.com'],
    hasCertificate: true,
    mimeTypes: ['*/*'],
  },
];

export const szr: StandIn = (request, _setting, refuses) =>
  withMessage(request, (message) => {
    const name = ['GivenName', 'FamilyName']
      .map((part) => textAt(message, `PersonInfo/Person/Name/${part}`))
      .join(' ');
    const found = RECIPIENTS.find((one) => one.name === name && one.otherBpk === textAt(message, 'InputBPK'));
    if (refuses || !found) {
      const fault = xml`<soap:Fault><faultcode xmlns:p344="urn:SZRServices">p344:${refuses ? 'F402' : 'F230'}</faultcode><faultstring>says the stand-in</faultstring></soap:Fault>`;
      return { ...envelope(fault), status: 500 };
    }
    return envelope(xml`<TransformBPKResponse xmlns="urn:SZRServices"><TransformBPKReturn>
      <BereichsKennung>${textAt(message, 'Target/BereichsKennung')}</BereichsKennung><FremdBPK>${found.ids[1]}</FremdBPK>
    </TransformBPKReturn></TransformBPKResponse>`);
  });

const question = z.object({
  identification: identification.optional(),
  person: receiver.omit({ identifications: true }).optional(),
});

export const zustellkopf: StandIn = ({ body }, { server, recipientCertificate }, refuses) => {
  const { identification: by, person } = question.parse(JSON.parse(String(body)));
  const addresses = person && [
    ...person.mail,
    ...person.telephone,
    ...person.postal.map((one) => `${one.postalCode} ${one.street} ${one.building}`),
  ];
  const found = RECIPIENTS.filter((one) =>
    by
      ? one.ids.includes(by.value)
      : one.name === (person?.fullName ?? `${person?.givenName} ${person?.familyName}`) &&
        one.born === (person?.dateOfBirth ?? one.born) &&
        one.addresses.some((address) => addresses?.includes(address)),
  );
  const mailboxes = (refuses ? [] : found).map(({ ids: [value], born, mimeTypes, hasCertificate }) => ({
    server,
    recipient: { type: `urn:publicid:gv.at:${born ? 'cdid+ZU' : 'baseid+XFN'}`, value },
    mimeTypes,
    certificate: hasCertificate
      ? new X509Certificate(readFileSync(recipientCertificate)).raw.toString('base64')
      : undefined,
  }));
  return { contentType: 'application/json', body: Buffer.from(JSON.stringify({ mailboxes })) };
};
