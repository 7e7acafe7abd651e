import { buffer, text } from 'node:stream/consumers';
import { letters as declaration } from '../../../functions/letters/index.js';
import { lettersInboxes } from '../../../functions/letters/rules/inboxes.js';
import { diskScratch } from '../../../functions/shared/adapters/disk-scratch.js';
import { bfjTools, keyOnCurve, newPgpKeys } from '../../support/bfj.js';
import { FONTS } from '../../support/letters.js';
import { TEST_CONFIG } from '../../support/services.js';

export const partner = bfjTools(await newPgpKeys(keyOnCurve));

/** The letters exchange, with a BfJ that deletes what it has fetched. */
export async function openLetters(newWorld, secrets = partner.secrets, config = TEST_CONFIG) {
  const fetched = new Map();
  const world = await newWorld({
    async beforeWaiting(bucket) {
      for (const file of await bucket.list('letters/out/')) {
        fetched.set(file.key, await buffer(bucket.read(file)));
        await bucket.remove(file);
      }
    },
    declaration,
    config,
    inboxes: lettersInboxes(config).filter(({ id }) => /^(EHUG|EHUG-carrier|print)$/.test(id)),
    complete: (services) => ({
      ...services,
      actor: 'operator',
      scratch: diskScratch,
      fonts: FONTS,
      secrets,
    }),
  });
  const fetchedAs = (pattern) => [...fetched].filter(([key]) => pattern.test(key));
  return {
    ...world,
    fetchedAs,
    /** The rows of the print shop's lists whose keys match. */
    async listed(pattern) {
      const bucket = world.services.exchangeBucket;
      const files = (await bucket.list('letters/print/')).filter(({ key }) => pattern.test(key));
      const lists = await Promise.all(files.map((file) => text(bucket.read(file))));
      return lists.flatMap((list) => {
        const [header, ...rows] = list
          .replace('\uFEFF', '')
          .trimEnd()
          .split('\r\n')
          .map((line) => line.split(';'));
        return rows.map((row) => Object.fromEntries(header.map((name, index) => [name, row[index]])));
      });
    },
    opened: (pattern) => fetchedAs(pattern).flatMap(([, content]) => Object.entries(partner.open(content))),
    async send(parcel, sealed = partner.seal(parcel.files)) {
      const bucket = world.services.exchangeBucket;
      await bucket.write(`letters/in/EHUG/${parcel.name}.zip.gpg`, sealed);
      await bucket.write(`letters/in/EHUG/${parcel.name}.zip.ctrl`, parcel.control());
      await world.settle();
    },
  };
}
