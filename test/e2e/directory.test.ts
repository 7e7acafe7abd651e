// The deployed functions, each under its own role. What they decide is tested in test/functions/directory.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sampleAuthority } from '../../localstack/directory/sample-authority.js';
import { stackPaths } from '../../localstack/paths.js';
import { fileWith, folderWith } from '../support/files.js';
import { ldapTools } from '../support/ldap.js';
import { CAS, ca, cdp, daysAgo, ldifFile, minutesAgo, PEOPLE, person, record } from '../support/ldif.js';
import { bucket, cli, env, find, mailsAbout, plan, sftp, show, waitFor } from '../support/stack.js';

const ldap = Object.fromEntries(Object.entries(env.ldap).map(([role, login]) => [role, ldapTools(login)]));
const authority = await sampleAuthority(folderWith(), '/CN=CA');
const apply = ({ name, content }, ...args) => cli(['directory', 'apply', fileWith(content, name), ...args]);
const namesIn = async (prefix) =>
  (await bucket.list(`directory/${prefix}`)).map(({ key }) => key.split('/').at(-1)).filter(Boolean);
const holds = (role, user) => ldap[role].values('c=DE', `(mail=${user}@example.org)`, 'sn');

/** The schedule may have started the same job a moment ago. */
const byHand = (...args) =>
  waitFor('idle job', () =>
    cli(['directory', ...args]).then((run) => !run.stderr.includes('running already') && run),
  );

test("a person goes from the domain's directory to central, the public one and the subscriber's", async () => {
  const attributes = {
    objectClass: 'inetOrgPerson',
    cn: 'Eva',
    sn: 'Muster',
    mail: 'eva@example.org',
    employeeType: 'public',
  };
  ldap.domain.modify(
    record('uid=eva,ou=Amt,dc=bayern,dc=de', {
      ...attributes,
      'userCertificate;binary': await authority.issue('Eva'),
    }),
  );
  const [name] = (await byHand('export', 'people', '--scope', 'full')).stdout.match(/bayern\S+LDIF/);
  await waitFor('offer', async () => (await namesIn('exchange/')).includes(name));
  // The stand-in for a missing SFTP server shows a file a moment after the bucket.
  await waitFor('pull', async () => {
    expect((await byHand('pull', 'hamburg')).code).toBe(0);
    return Boolean(env.sftp) || Boolean(await show(`subscription-hamburg-${name}`));
  });
  await waitFor('upload', async () => (await show(`central-${name}`)).state === 'done');

  expect(['central', 'public', 'subscriber'].map((role) => holds(role, 'eva'))).toEqual(
    Array(3).fill(['Mustermann']),
  );
  expect((await find(name, 'upload')).map(({ target, updated }) => [target, updated]).sort()).toEqual([
    ['central', 1],
    ['subscription-hamburg', 1],
  ]);
  expect((await cli(['directory', 'log', name])).stdout.match(/^# directory\/logs\/[\w-]+/gm)).toHaveLength(
    3,
  );
  expect(readFileSync(stackPaths(plan.folder).log, 'utf8')).not.toContain('eva@example.org');
});

test.skipIf(!env.sftp)(
  'a domain that keeps to the spec sends with sftp and no control file, and hears of a refusal',
  async () => {
    const options = { domain: 'hamburg', root: 'o=Hamburg,c=DE' };
    const good = ldifFile(
      minutesAgo(2),
      [person('hanse', daysAgo(1), { parent: `ou=Amt,${options.root}`, sn: 'Hansen' })],
      options,
    );
    const bad = ldifFile(minutesAgo(1), [], { ...options, root: PEOPLE });
    const files = Object.fromEntries([good, bad].map(({ name, content }) => [name, content]));
    expect(
      sftp(
        'hamburg',
        Object.keys(files).map((name) => `put ${name} /in/hamburg/`),
        files,
      ).status,
    ).toBe(0);

    await waitFor('entry', async () => holds('central', 'hanse').length > 0);
    expect((await mailsAbout('check of the inbox hamburg'))[0].text).toContain(
      `${bad.name} line 9: refused, and kept`,
    );
    await waitFor('offer', async () => (await namesIn('exchange/')).includes(good.name));
    const fetched = sftp('bayern', [`get /exchange/${good.name}`]);
    expect(readFileSync(`${fetched.folder}/${good.name}`)).toEqual(good.content);
  },
);

test('held deletions are mailed, shown and released', async () => {
  const full = (time, users) =>
    ldifFile(
      time,
      users.map((user) => person(user, daysAgo(20), { sn: 'x' })),
      { scope: 'voll', subtree: 'brake' },
    );
  await apply(full(daysAgo(10), ['stays', 'leaves']));
  await apply(full(minutesAgo(1), ['stays']));
  await mailsAbout('Deletions are held');
  const [{ id }] = (await cli(['directory', 'release', '--json'])).json();
  expect((await cli(['directory', 'release', id, '--dry-run'])).stdout).toMatch(/^delete +mail=leaves/);
  expect((await cli(['directory', 'release', id, '--reason', 'confirmed'])).code).toBe(0);
  expect([holds('central', 'stays'), holds('central', 'leaves')]).toEqual([['x'], []]);
  expect((await show(id)).timeline.at(-1)).toMatchObject({
    event: 'released',
    detail: 'confirmed',
    by: expect.stringMatching(/^arn:/),
  });
});

test('CA files make the pages and prune the archive, and a retired group leaves the exchange service', async () => {
  const files = [4, 3, 2, 1].map((minutes) => {
    const more = {
      publicVisible: minutes > 1 ? 'TRUE' : 'FALSE',
      'cACertificate;binary': authority.certificate,
    };
    return ldifFile(minutesAgo(minutes), [ca('CA', minutesAgo(minutes), more)], {
      type: 'CA',
      scope: 'voll',
    });
  });
  for (const file of files.slice(0, 3)) expect((await apply(file)).code).toBe(0);
  await waitFor('public download', async () => (await namesIn('pages/public/bayern/')).length === 2);
  await apply(files[3]);
  await waitFor('withdrawal', async () => (await namesIn('pages/public/bayern/')).length === 1);
  await waitFor('pruning', async () => (await show(`offer-${files[0].name}`)).state === 'deleted');
  expect(await namesIn(`exchange/${files[0].group}`)).toEqual([files[3].name]);

  expect((await cli(['directory', 'retire', files[0].group, '--reason', 'has left'])).code).toBe(0);
  await waitFor('empty group', async () => (await namesIn(`exchange/${files[0].group}`)).length === 0);
});

test('a CDP keeps its newest CRL, and is removed by order with all that was kept of it', async () => {
  const other = await sampleAuthority(folderWith(), '/CN=Other');
  const lists = [
    await authority.revocationList(),
    await authority.revocationList(),
    await other.revocationList(),
  ];
  for (const [index, list] of [lists[1], lists[2], lists[0]].entries()) {
    const time = minutesAgo(9 - index);
    const values = { publicVisible: 'TRUE', 'certificateRevocationList;binary': list };
    await apply(ldifFile(time, [cdp('Ending', time, values)], { type: 'CA', subtree: 'order' }));
  }
  const held = () =>
    ['central', 'public'].map((role) => ldap[role].values(CAS, '(cn=Ending)', 'certificateRevocationList'));
  const downloads = async () =>
    (await namesIn('pages/public/bayern/')).filter((name) => name.endsWith('.crl'));
  expect(held()).toEqual(Array(2).fill([lists[1].toString('base64')]));
  await waitFor('download', async () => (await downloads()).length === 1);

  expect((await cli(['directory', 'remove', `cn=Ending,${CAS}`, '--reason', 'has ended'])).code).toBe(0);
  expect(held()).toEqual([[], []]);
  await waitFor('withdrawal', async () => (await downloads()).length === 0);
  expect((await cli(['directory', 'status'])).stdout).toMatch(
    /^POSTSTELLE (OK|WARNING).*export people.*domain bayern/s,
  );
});

test("an export's leavers are held, and deleted at central once they are released", async () => {
  const dn = 'uid=leaver,ou=Amt,dc=bayern,dc=de';
  ldap.domain.modify(
    record(dn, {
      objectClass: 'inetOrgPerson',
      cn: 'L',
      sn: 'Weg',
      mail: 'leaver@example.org',
      employeeType: 'public',
    }),
  );
  await byHand('export', 'people', '--scope', 'full');
  await waitFor('entry', async () => holds('central', 'leaver').length > 0);
  ldap.domain.modify(record(dn, { changetype: 'delete' }));
  const [id] = /deletion-export-people-\S+LDIF/.exec(
    (await byHand('export', 'people', '--scope', 'diff')).stdout,
  );
  expect((await cli(['directory', 'log', 'export-people'])).stdout).toContain(`held in ${id}`);
  expect((await cli(['release', id, '--reason', 'has left'])).code).toBe(0);
  await waitFor('delete', async () => holds('central', 'leaver').length === 0);
});
