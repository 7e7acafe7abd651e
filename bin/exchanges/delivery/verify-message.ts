import { checkSignature } from '../../../functions/delivery/formats/message-signature.js';
import { readServiceMessage } from '../../../functions/delivery/formats/service-message.js';
import type { Trust } from '../../../functions/delivery/formats/trust.js';
import { serviceText } from '../../../functions/delivery/operations/service-text.js';
import { doubtText } from '../../../functions/delivery/phrases/events.js';
import { dayOfService } from '../../../functions/delivery/rules/day-of-service.js';
import { excerpt } from '../../../functions/shared/text.js';
import { type JsonOption, report } from '../../cli/output.js';

/** Says what a delivery service's answer says, whatever its signature, and how that signature stands. */
export function verifyMessage(content: Buffer, trust: Trust | undefined, options: JsonOption): void {
  const message = readServiceMessage(content);
  const { name, protocol, appId, serverId, outcome, code = '', text, doubt, at, by } = message.report;
  // A proof is looked at years later, so its certificate must have been valid at its own time.
  const { state: signature, signer } = checkSignature(message, trust, at ?? new Date());
  const day = dayOfService(message.report);
  const subject = signer?.subject.replaceAll('\n', ', ');
  const facts = {
    outcome,
    servedOn: day?.servedOn ?? null,
    basis: day?.basis ?? null,
    signature,
    signer: signer && { subject, fingerprint: signer.fingerprint256 },
  };
  report(
    options,
    { ...facts, protocol, message: name, appId, serverId, code, text, doubt, isPaper: by === 'paper' },
    [
      `${name} for ${appId || serverId}: ${outcome}${code && ` (${[code, text && excerpt(text, 200)].filter(Boolean).join(': ')})`}`,
      ...(doubt ? [`It settles nothing: ${doubtText(message.report)}.`] : []),
      ...serviceText({ outcome, signature, ...day }).map(({ en }) => en),
      ...(signer ? [`Signer: ${subject}, SHA-256 ${signer.fingerprint256}`] : []),
      ...(signature === 'unchecked'
        ? ["--trust checks the signer against the service's certificate or its CA."]
        : []),
    ],
  );
  if (signature === 'invalid' || (trust && signature !== 'valid')) process.exitCode = 1;
}
