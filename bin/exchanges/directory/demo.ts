import { Attributes } from '../../../functions/directory/formats/attributes.js';
import { readCertificate } from '../../../functions/directory/formats/certificate.js';
import { readCrl } from '../../../functions/directory/formats/crl.js';
import { exportId, exportJobs } from '../../../functions/directory/model.js';
import { EXCHANGE_PREFIX } from '../../../functions/directory/rules/inboxes.js';
import { domainNamed } from '../../../functions/directory/rules/targets.js';
import { orderExport, orderPull } from '../../../functions/directory/steps/schedule.js';
import { using } from '../../../functions/directory/steps/services.js';
import { Dn } from '../../../functions/shared/dn.js';
import { PoststelleError } from '../../../functions/shared/errors.js';
import { load } from '../../../functions/shared/ledger/ledger.js';
import type { ExchangeClient } from '../../../functions/shared/operations/client.js';
import { after, DAY, HOUR } from '../../../functions/shared/time.js';
import type { Services } from '../../../functions/shared/work/services.js';
import { connectAsAdmin } from '../../../localstack/directory/directories.js';
import { sampleAuthority } from '../../../localstack/directory/sample-authority.js';
import { sampleFullFile } from '../../../localstack/directory/sample-people.js';
import type { LocalEnvironment, LocalStack } from '../../../localstack/environment.js';
import { readLocalConfig } from '../../../localstack/local-config.js';
import { asPartner } from '../../../localstack/partner.js';
import { stackPaths } from '../../../localstack/paths.js';
import { servicesOf } from '../../cli/clients.js';
import { columns } from '../../cli/output.js';
import { waitForStep, waitForWorkList } from '../../demo/exchange-demo.js';
import type { Narrator } from '../../demo/narrator.js';

export const needsSweep = true;

const PERSON = 'cn=Erika Mustermann,ou=Poststelle,dc=people,dc=bayern,dc=de';
const PERSON_ABROAD = 'mail=erika.mustermann@example.org,ou=Poststelle,o=Bayern';
const CA = 'cn=Demo-CA,ou=Freistaat Bayern,o=PKI-1-Verwaltung';

/** Plays Bavaria's CA, and follows a new certificate and a new CRL from its directory to Hamburg's. */
export async function tour({ plan, env: { ldap } }: LocalStack, narrator: Narrator): Promise<void> {
  if (!ldap) return;
  const services = await servicesOf(readLocalConfig(plan), 'directory');
  const authority = await sampleAuthority(
    stackPaths(plan.folder).keys,
    '/C=DE/O=PKI-1-Verwaltung/OU=Freistaat Bayern/CN=Demo-CA',
  );
  const [certificate, list] = [await authority.issue('Erika Mustermann'), await authority.revocationList()];

  await using(connectAsAdmin(ldap.domain), async (domain) => {
    const person = {
      cn: 'Erika Mustermann',
      sn: 'Mustermann',
      mail: 'erika.mustermann@example.org',
      'userCertificate;binary': certificate,
    };
    const ca = {
      cn: 'Demo-CA',
      'cACertificate;binary': authority.certificate,
      'certificateRevocationList;binary': list,
    };
    await domain.add(
      Dn.parse(PERSON).parent,
      Attributes.of({ objectClass: 'organizationalUnit', ou: 'Poststelle' }),
    );
    await domain.add(
      Dn.parse(PERSON),
      Attributes.of({ objectClass: ['inetOrgPerson', 'vDKControl'], publicVisible: 'FALSE', ...person }),
    );
    await domain.add(
      Dn.parse(`${CA},c=DE`),
      Attributes.of({
        objectClass: ['organizationalRole', 'pkiCA', 'vDKControl'],
        publicVisible: 'TRUE',
        ...ca,
      }),
    );
  });
  narrator.print(
    '',
    "Bavaria's CA puts a new certificate and a new CRL into its own OpenLDAP:",
    ...columns([
      ['  certificate', `SHA-256 ${readCertificate(certificate)?.fingerprint.slice(0, 23)}…`, PERSON],
      ['  CRL', `good until ${readCrl(list)?.nextUpdate?.toISOString().slice(0, 10)}`, `${CA},c=DE`],
    ]),
  );

  narrator.print('', 'Its two exports convert them, and send them to central over SFTP:');
  for (const job of ['bayern-cas', 'bayern-people'])
    narrator.print(`  ${await narrator.wait(`the export ${job}`, exportAll(services, job))}`);
  const offered = async (): Promise<boolean> => {
    const keys = (await services.exchangeBucket.list(EXCHANGE_PREFIX)).map(({ key }) => key);
    return ['-ca-', '-ee-'].every((type) => keys.some((key) => key.includes(type)));
  };
  await narrator.wait('central to offer the files', waitForStep('files in the exchange service', offered));

  narrator.print(
    '',
    'Central checks, applies and offers the files, and Hamburg pulls them. The same bytes are now at:',
  );
  const arrivals = [
    ['central', `${PERSON_ABROAD},c=DE`, 'userCertificate', certificate],
    ['central', `${CA},c=DE`, 'certificateRevocationList', list],
    ['public', `${CA},c=DE`, 'certificateRevocationList', list],
    ['subscriber', `${PERSON_ABROAD},l=A-DIT,c=DE`, 'userCertificate', certificate],
    ['subscriber', `${CA},l=A-DIT,c=DE`, 'certificateRevocationList', list],
  ] as const;
  for (const [role, dn, attribute, bytes] of arrivals) {
    const arrival = using(connectAsAdmin(ldap[role]), (directory) =>
      waitForStep(`${attribute} at ${role}`, async () => {
        const isThere = (await directory.read(Dn.parse(dn)))?.values(attribute)[0]?.equals(bytes);
        // Hamburg would pull only every half hour, and the SFTP server may show a file a moment after the bucket.
        if (!isThere && role === 'subscriber') await whenIdle(() => orderPull(services, 'hamburg'));
        return isThere;
      }),
    );
    await narrator.wait(`the ${attribute} at ${role}`, arrival);
    narrator.print(`  ${role.padEnd(10)}  ${dn}`);
  }
}

/** Repeats an order until it is accepted. It is refused while the schedule has the same job running. */
function whenIdle<T>(order: () => Promise<T>): Promise<T> {
  return waitForStep('end of the scheduled run', () =>
    order().catch((error: unknown) => {
      if (!(error instanceof PoststelleError)) throw error;
      return undefined;
    }),
  );
}

async function exportAll(services: Services, job: string): Promise<string> {
  const { version } = await whenIdle(() => orderExport(services, job, 'voll'));
  return waitForStep(`end of ${job}`, async () => {
    const item = await load(services.ledger, exportJobs, exportId(job));
    return item && item.version > version && !item.data.order && item.data.lastRun?.summary;
  });
}

export async function addCases(client: ExchangeClient, env: LocalEnvironment): Promise<void> {
  for (const [count, age] of [
    [40, 10 * DAY],
    [28, HOUR],
  ] as const) {
    const { name, content } = sampleFullFile(
      domainNamed(client.config, 'hamburg'),
      count,
      after(client.now(), -age),
    );
    await asPartner(env, 'directory', 'hamburg', (domain) => domain.drop(`in/hamburg/${name}`, content));
    await waitForStep(
      `upload of ${name}`,
      async () => (await client.ledger.get(`central-${name}`))?.state === 'done',
    );
  }
  await waitForWorkList(client, 'deletions');
}
