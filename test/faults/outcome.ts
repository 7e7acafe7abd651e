import { takeBalance, totalsOf } from '../../functions/shared/balance/balance.js';

export const itemsIn = async (storage) => (await storage.rows()).filter(({ sk }) => sk === 'item');

/** Without what depends on the clock or on chance. */
export const masked = (text) =>
  text
    .replace(/drop-\w{16}/, 'drop-<hash>')
    .replace(/(proof-MZS-\w+-\d+-)\w{12}/, '$1<hash>')
    .replace(/\d{8}-?\d{6}|\d{4}-\d\d-\d\d/g, '<time>')
    .replace(/[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}|\b[a-z\d]{20}\b/g, '<id>')
    .replace(/-(uncorrected|stalled)-\d+/, '-$1');

const TROUBLE = ['put off', 'interrupted'];

/**
 * `mayRepeat` matches the events and files that are promised at least once, and not exactly once. `toldOfTrouble`
 * matches the subjects of mails that report the disturbance itself. `maySplit` matches the batches of which there may
 * be more, since a disturbance lets their members come later; the flow itself then checks that each member is in just one.
 */
export async function outcomeOf(
  { services, storage, mails, inboxes },
  { mayRepeat, toldOfTrouble = /^$/, maySplit = /^$/ },
) {
  const reports = mails.filter(({ subject }) => toldOfTrouble.test(subject)).map(({ id }) => id);
  const once = (names) =>
    names.filter((name, index) => !mayRepeat.test(name) || names.indexOf(name) === index);
  const unsplit = (line, index, lines) => !maySplit.test(line) || lines.indexOf(line) === index;
  const rows = await storage.rows();
  const eventsOf = ({ pk }) =>
    rows
      .filter((row) => row.pk === pk && row.events)
      .sort((a, b) => a.sk.localeCompare(b.sk))
      .flatMap(({ events }) => events.map(({ event }) => event))
      .filter((event) => !TROUBLE.includes(event));
  const balance = await takeBalance(services);
  // Of batches that may split, only the number is free: none may be open or failed.
  const totals = Object.entries(totalsOf(balance)).map(([kind, figures]) => [
    kind,
    maySplit.test(kind) ? figures.received - figures.finished : figures,
  ]);
  return {
    items: rows
      .filter(
        ({ sk, kind, id }) =>
          sk === 'item' && !reports.includes(id) && !['expiry', 'balance', 'month-sums'].includes(kind),
      )
      .map(
        (item) =>
          `${masked(item.id)} is ${item.state} ${item.workList ?? ''}${item.due ? ' and due' : ''}: ${once(eventsOf(item)).sort()}`,
      )
      .filter(unsplit)
      .sort(),
    // A second version would be a second publication.
    published: once(await storage.versionsIn(services.exchangeBucket))
      .filter((key) => !inboxes.some(({ prefix }) => key.startsWith(prefix)))
      .map(
        (key, index, keys) => masked(key) + (maySplit.test(key) && keys.indexOf(key) < index ? ' again' : ''),
      )
      .filter(unsplit)
      .sort(),
    mails: [...new Set(mails.filter(({ id }) => !reports.includes(id)).map(({ id, to }) => `${id} to ${to}`))]
      .map(masked)
      .sort(),
    balance: [Object.fromEntries(totals), balance.amiss],
  };
}

/** The kinds of file that are still kept. */
export async function leftOver({ services, storage }) {
  return [
    ...new Set((await storage.versionsIn(services.privateBucket)).map((key) => key.split('/')[1])),
  ].sort();
}
