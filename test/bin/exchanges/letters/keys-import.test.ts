import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { readKeys } from '../../../../functions/letters/formats/keys.js';
import { poststelle } from '../../../support/cli.js';
import { exampleWith } from '../../../support/example-config.js';
import { fileWith } from '../../../support/files.js';
import { gnupg, onCurve } from '../../../support/programs.js';

const tools = gnupg();

test("a partner's new key comes first, and the older stay until --replace", async () => {
  let stored: string | undefined;
  const secretsManager = createServer(async (request, response) => {
    stored = (await json(request)).SecretString ?? stored;
    response.end(JSON.stringify({ SecretString: stored }));
  });
  onTestFinished(() => secretsManager.close());
  await once(secretsManager.listen(0, '127.0.0.1'), 'listening');
  const env = {
    AWS_ENDPOINT_URL: `http://127.0.0.1:${secretsManager.address().port}`,
    AWS_ACCESS_KEY_ID: 'test',
    AWS_SECRET_ACCESS_KEY: 'test',
    AWS_EC2_METADATA_DISABLED: 'true',
  };
  const stage = ['--config', fileWith(exampleWith({})), '--stage', 'test'];
  async function imported(size, ...options) {
    const { publicFile } = tools.newKey(size, onCurve(`brainpool${size}r1`));
    const { stderr } = await poststelle(['keys', 'import', 'letters-bfj', publicFile, ...stage, ...options], {
      env,
    });
    expect(stderr).not.toMatch(/not stored|unknown option/);
    return (await readKeys(stored, 'the secret')).map((key) => key.getAlgorithmInfo().curve);
  }
  await imported('P256');
  expect(await imported('P384')).toEqual(['brainpoolP384r1', 'brainpoolP256r1']);
  expect(await imported('P512', '--replace')).toEqual(['brainpoolP512r1']);
});
