// Spec 2.2.2: what we tell the application, as wsdl/delivery.wsdl describes it.

import type { Delivery, Service, SignatureState } from '../model.js';
import { type Markup, optional, xml } from './markup.js';

export const OUR_NAMESPACE = 'urn:poststelle:delivery:1';

/** An application is answered in the namespace and the SOAP version that it used. */
export type Dialect = Delivery['data']['dialect'];
type Failure = NonNullable<Delivery['data']['failure']>;
type Statement = NonNullable<Delivery['data']['statement']>;
type Ids = Partial<Record<'appId' | 'id', string>>;

function ids({ appId, id }: Ids): Markup {
  return xml`<AppDeliveryID>${appId}</AppDeliveryID><MZSDeliveryID>${id}</MZSDeliveryID>`;
}

export function message(name: string, { namespace }: Dialect, content: Markup): Markup {
  return xml`<${name} xmlns="${namespace}">${content}</${name}>`;
}

export function success(of: Ids, isPartial = false): Markup {
  return optional(isPartial ? 'PartialSuccess' : 'Success', ids(of));
}

export function error(of: Ids, { code, text }: Failure): Markup {
  return xml`<Error>${ids(of)}<Code>${code}</Code><Text>${text}</Text></Error>`;
}

function statementFields({ server, at, serverId }: Statement): Markup {
  return xml`<DeliveryServer>${server}</DeliveryServer><Timestamp>${at}</Timestamp><ZSDeliveryID>${serverId}</ZSDeliveryID>`;
}

export function deliveryStatement(of: Ids, statement: Statement): Markup {
  return xml`<DeliveryStatement>${ids(of)}${statementFields(statement)}</DeliveryStatement>`;
}

function serviceFields({ outcome, servedOn, basis }: Service): Markup {
  return xml`<Service><Result>${outcome}</Result>${optional('ServedOn', servedOn)}${optional('Basis', basis)}</Service>`;
}

/** `original` is the server's own signed message, byte for byte. */
export function proofOfDelivery(
  of: Ids,
  statement: Statement,
  {
    outcome,
    service,
    signature,
  }: { outcome: string; service: Service | undefined; signature: SignatureState },
  original: Buffer,
): Markup {
  return xml`<ProofOfDelivery>
    ${ids(of)}${statementFields(statement)}
    <Outcome>${outcome}</Outcome><Original>${original.toString('base64')}</Original>
    <SignatureCheck>${signature}</SignatureCheck>${service && serviceFields(service)}
  </ProofOfDelivery>`;
}

export function status(of: Ids, state: string, { statement, failure, service }: Delivery['data']): Markup {
  return xml`<Status>
    ${ids(of)}<State>${state}</State>${statement && statementFields(statement)}
    ${optional('Code', failure?.code)}${optional('Text', failure?.text)}${service && serviceFields(service)}
  </Status>`;
}
