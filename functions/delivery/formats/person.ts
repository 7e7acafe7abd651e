// The simplified PersonData 2.0 that requests use.
import type { XmlElement } from 'libxml2-wasm';
import * as z from 'zod';
import { excerpt } from '../../shared/text.js';
import { REFUSALS } from '../phrases/refusals.js';
import { Refusal } from './errors.js';
import { type Markup, optional, xml } from './markup.js';
import { child, children, type Element, textAt } from './xml.js';

export const PERSON_DATA = 'http://reference.e-government.gv.at/namespace/persondata/20020228#';

const text = z.string().optional();

const postalAddress = z.object({
  country: text,
  postalCode: z.string(),
  municipality: z.string(),
  street: z.string(),
  building: z.string(),
  unit: text,
  door: text,
});
export type PostalAddress = z.output<typeof postalAddress>;

export const identification = z.object({ type: z.string(), value: z.string() });
export type Identification = z.output<typeof identification>;

export const receiver = z.object({
  isNatural: z.boolean(),
  givenName: text,
  familyName: text,
  dateOfBirth: text,
  fullName: text,
  organization: text,
  identifications: z.array(identification),
  mail: z.array(z.string()),
  telephone: z.array(z.string()),
  postal: z.array(postalAddress),
});
export type Receiver = z.output<typeof receiver>;

export function nameAndTown({ givenName, familyName, fullName, postal: [address] }: Receiver): string {
  const parts = [
    [givenName, familyName, fullName],
    [address?.postalCode, address?.municipality],
  ];
  return excerpt(
    parts
      .map((part) => part.filter(Boolean).join(' '))
      .filter(Boolean)
      .join(', '),
    200,
  );
}

/** `where` is the path of `parent`, for the message. */
export function required(parent: Element | undefined, path: string, where: string): string {
  const value = textAt(parent, path);
  if (value) return value;
  throw new Refusal('field', REFUSALS.missing({ where, field: path.replace(/\|\w+/g, '') }));
}

const REGISTERS = {
  FirmenbuchNummer: 'XFN',
  VereinsRegisterZahl: 'XZVR',
  NichtNatPErgaenzungsRegisterZahl: 'XERSB',
};

export function readReceiver(element: XmlElement | undefined): Receiver {
  const [person, ...more] = children(element, 'PhysicalPerson', 'CorporateBody');
  if (!person || more.length > 0) throw new Refusal('field', REFUSALS.noPerson);
  const where = `Receiver/${person.name}`;
  const name = child(person, 'Name');
  const numbers = Object.entries(REGISTERS).flatMap(([field, register]) => {
    const value = textAt(person, field);
    return value ? { type: `urn:publicid:gv.at:baseid+${register}`, value } : [];
  });
  const identifications = children(person, 'Identification').map((one) => ({
    type: required(one, 'Type', `${where}/Identification`),
    value: required(one, 'Value', `${where}/Identification`),
  }));
  return {
    isNatural: person.name.toLowerCase() === 'physicalperson',
    givenName: name && required(name, 'GivenName', `${where}/Name`),
    familyName: name && required(name, 'FamilyName', `${where}/Name`),
    dateOfBirth: dateOfBirth(textAt(person, 'DateOfBirth'), where),
    fullName: textAt(person, 'FullName'),
    organization: textAt(person, 'Organization|Organisation'),
    identifications: [...identifications, ...numbers],
    mail: children(element, 'InternetAddress').map((one) =>
      required(one, 'Address', 'Receiver/InternetAddress').replace(/^mailto:/i, ''),
    ),
    telephone: children(element, 'TelephoneAddress', 'TelephonAddress').map((one) =>
      required(one, 'Number', 'Receiver/TelephoneAddress'),
    ),
    postal: children(element, 'PostalAddress').map(readPostalAddress),
  };
}

const DATE = /^(\d{4}(?:-\d\d){0,2})(?:Z|[+-]\d\d:\d\d)?$/;
const DATE_TIME =
  /^(\d{4}-\d\d-\d\d)[T ](?:[01]\d|2[0-3])(?::[0-5]\d){1,2}(?:\.\d+)?(?:Z|[+-]\d\d(?::?\d\d)?)?$/;

/** Generated clients add a time of day or a time zone. The day counts as it is written, and is never converted. */
function dateOfBirth(given: string | undefined, where: string): string | undefined {
  if (!given) return undefined;
  const date = (DATE.exec(given) ?? DATE_TIME.exec(given))?.[1];
  if (date && new Date(date).toJSON()?.startsWith(date)) return date;
  throw new Refusal('field', REFUSALS.noDateOfBirth({ where }));
}

function readPostalAddress(address: XmlElement): PostalAddress {
  const where = 'Receiver/PostalAddress';
  return {
    country: textAt(address, 'CountryCode'),
    postalCode: required(address, 'PostalCode', where),
    municipality: required(address, 'Municipality', where),
    street: required(address, 'DeliveryAddress/StreetName', where),
    building: required(address, 'DeliveryAddress/BuildingNumber', where),
    unit: textAt(address, 'DeliveryAddress/Unit'),
    door: textAt(address, 'DeliveryAddress/DoorNumber'),
  };
}

/** The writers below expect the prefix `p` to be declared for PersonData. */
export function writeName({ givenName, familyName }: Receiver): Markup {
  return xml`<p:Name><p:GivenName>${givenName}</p:GivenName><p:FamilyName>${familyName}</p:FamilyName></p:Name>`;
}

export function writeCorporateBody(name: string | undefined, organization: string | undefined): Markup {
  return xml`<p:CorporateBody>${name && [optional('p:FullName', name), optional('p:Organization', organization)]}</p:CorporateBody>`;
}

export function writePerson(person: Receiver): Markup {
  if (!person.isNatural) return writeCorporateBody(person.fullName, person.organization);
  return xml`<p:PhysicalPerson>${person.familyName && [writeName(person), optional('p:DateOfBirth', person.dateOfBirth)]}</p:PhysicalPerson>`;
}

export function writePostalAddress(address: PostalAddress): Markup {
  return xml`<p:PostalAddress>
    ${optional('p:CountryCode', address.country)}
    <p:PostalCode>${address.postalCode}</p:PostalCode>
    <p:Municipality>${address.municipality}</p:Municipality>
    <p:DeliveryAddress>
      <p:StreetName>${address.street}</p:StreetName>
      <p:BuildingNumber>${address.building}</p:BuildingNumber>
      ${optional('p:Unit', address.unit)}${optional('p:DoorNumber', address.door)}
    </p:DeliveryAddress>
  </p:PostalAddress>`;
}

export function writeIdentification({ type, value }: Identification): Markup {
  return xml`<p:Identification><p:Value>${value}</p:Value><p:Type>${type}</p:Type></p:Identification>`;
}
