import { SESServiceException } from '@aws-sdk/client-ses';
import { expect, test } from 'vitest';
import { jiraTickets } from '../../../../functions/shared/adapters/jira-tickets.js';
import { sesMail } from '../../../../functions/shared/adapters/ses-mail.js';
import { prepareNotice } from '../../../../functions/shared/notices/notice.js';
import { discardNotice, retryNotice, sendNotice } from '../../../../functions/shared/notices/send.js';
import { HOUR } from '../../../../functions/shared/time.js';
import { work } from '../../../../functions/shared/work/worker.js';
import { EXAMPLE } from '../../../support/bills.js';
import { stepByStep } from '../../../support/step-by-step.js';

const MAIL = { channel: 'mail', addresses: ['a@b@example.org'] };
const sesThatSays = (name) =>
  sesMail('from@example.org', undefined, {
    send: () =>
      Promise.reject(new SESServiceException({ name, message: 'no', $fault: 'client', $metadata: {} })),
  });

async function noticeTo(to, channels) {
  const gateway = stepByStep('letters', EXAMPLE, (same) => same);
  const { services } = gateway;
  await services.ledger.commit(
    await prepareNotice(services, { id: 'n', about: 'x', to, subject: 's', text: 't' }),
  );
  async function attempt() {
    await work(services, { id: 'n', kind: 'notice' }, 0, (_, item) => sendNotice(services, channels, item));
    gateway.moveClock(HOUR);
    return services.ledger.get('n');
  }
  return { ...gateway, attempt };
}

test.each([
  ['a mail to a bad address', MAIL, { mail: sesThatSays('InvalidParameterValue') }],
  [
    'a ticket after Jira has left the config',
    { channel: 'jira' },
    { jira: jiraTickets(undefined, undefined) },
  ],
])('%s is not tried again, and waits for an operator', async (_, to, channels) => {
  const { attempt, services, logged } = await noticeTo(to, channels);
  const { state, list, due } = await attempt();
  expect([state, list, due]).toEqual(['unsent', 'failing', undefined]);
  expect(logged).toContainEqual(
    expect.objectContaining({ level: 'error', message: 'a notice cannot be sent' }),
  );

  await discardNotice(services, 'n', 'told by phone');
  const [notice, expiry] = await services.ledger.getMany(['n', 'expiry-n']);
  expect([notice.state, notice.list, expiry.state]).toEqual(['discarded', undefined, 'waiting']);
});

test('any other failure is tried for a week, and after a retry the notice goes out', async () => {
  const channels = { mail: sesThatSays('Throttling') };
  const { attempt, services } = await noticeTo(MAIL, channels);
  let attempts = 1;
  while ((await attempt()).state === 'waiting' && attempts < 999) attempts++;
  expect(Math.floor(attempts / 24)).toBe(7);

  channels.mail = async () => 'sent';
  await retryNotice(services, 'n', 'SES is back');
  expect((await attempt()).state).toBe('sent');
  await expect(discardNotice(services, 'n', 'too late')).rejects.toThrow('has not failed');
});

test("a ticket is recorded as sent, however long the receiver's reference is", async () => {
  const { attempt } = await noticeTo({ channel: 'jira' }, { jira: async () => 'POST-1'.repeat(100_000) });
  expect((await attempt()).state).toBe('sent');
});
