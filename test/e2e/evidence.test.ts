import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DeleteItemCommand, DynamoDBClient, PutItemCommand } from '@aws-sdk/client-dynamodb';
import { expect, test } from 'vitest';
import { Deployment } from '../../functions/shared/adapters/deployment.js';
import { sha256 } from '../../functions/shared/digest.js';
import { after, DAY } from '../../functions/shared/time.js';
import { stackPaths } from '../../localstack/paths.js';
import { authorityCertificate } from '../../localstack/stand-ins/time-stamp-authority.js';
import { followNote, unpacked } from '../support/evidence.js';
import { fileWith, folderWith } from '../support/files.js';
import { invoke } from '../support/functions.js';
import { letter } from '../support/packages.js';
import { bfj, cli, config, plan, waitFor } from '../support/stack.js';

test("one sweep seals a letter's timeline with the key in KMS, and the balance then finds a change to it", async () => {
  const row = letter();
  const { letters, files } = await bfj().produce([row]);
  const [{ id }] = letters;
  const signer = fileWith((await cli(['evidence', '--public-key'])).stdout, 'signer.pem');
  async function evidence() {
    const zip = join(folderWith(), 'e.zip');
    await cli(['evidence', id, '--out', zip]);
    return { zip, ...(await cli(['evidence', '--verify', zip, '--signer', signer, '--json'])).json() };
  }
  expect(await evidence()).toMatchObject({ isIntact: true, seals: [] });

  await cli(['sweep', 'letters', '--as-of', after(new Date(), 1.1 * DAY).toISOString()]);
  const sealed = await evidence();
  expect(sealed).toMatchObject({ isIntact: true, seals: [{ timeStampedAt: expect.any(String) }] });
  const folder = unpacked(sealed.zip);
  const said = followNote(
    folder,
    authorityCertificate(join(stackPaths(plan.folder).standIns, 'seal-stamps')),
  );
  expect(said).toMatch(/versiegelt seit.*Text: OK.*Verification: OK/s);
  expect(said).not.toContain('FEHLER');
  expect(readFileSync(join(folder, 'chain.txt'), 'utf8')).toContain(sha256(files[row.docNameBfj]));

  const amiss = async (command) =>
    (await cli([command, '--json'])).json().find(({ exchange }) => exchange === 'letters').amiss;
  expect(await amiss('balance')).toEqual([]);
  const client = new DynamoDBClient();
  const { table: TableName } = await new Deployment(config).resources('letters');
  const Key = { pk: { S: `item#${id}` }, sk: { S: 'events#0000000001' } };
  const { Attributes } = await client.send(
    new DeleteItemCommand({ TableName, Key, ReturnValues: 'ALL_OLD' }),
  );
  try {
    await client.send(new PutItemCommand({ TableName, Item: { ...Attributes, by: { S: 'nobody' } } }));
    expect((await cli(['balance'])).stdout).toContain(`${id} has a timeline that was changed after its seal`);
    expect((await invoke('letters', 'balance')).FunctionError).toBeUndefined();
    const alarm = new RegExp(`"ERROR".*the balance is off.*${id}`);
    await waitFor('the alarm', async () => alarm.test(readFileSync(stackPaths(plan.folder).log, 'utf8')));
    expect(await amiss('status')).toMatchObject([{ id, lacks: 'timeline' }]);
    expect(await evidence()).toMatchObject({ isIntact: false });
  } finally {
    await client.send(new PutItemCommand({ TableName, Item: Attributes }));
  }
  expect(await amiss('balance')).toEqual([]);
});
