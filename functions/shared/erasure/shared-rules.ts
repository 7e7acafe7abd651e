// The personal data in the kinds that every exchange has.
import { approvals } from '../approvals/approval.js';
import { dropFolder, drops, type KeptFile } from '../drops/drop.js';
import type { Exchange } from '../exchange.js';
import { notices } from '../notices/notice.js';
import { MOST_TARGETS_AS_KEYS, orders } from '../orders/order.js';
import { doubts } from '../restore/doubt.js';
import { expiries } from '../retention/expiry.js';
import { holds } from './model.js';
import { ERASED, type ErasureRules, personalData } from './rules.js';

const unnamed = (file: KeptFile | undefined): KeptFile | undefined =>
  file && { ...file, source: { ...file.source, key: '' } };

const SHARED = [
  // A partner may name a file after a person.
  personalData(drops, {
    erased: ({ data: { files } }) => ({
      name: ERASED,
      isErased: true,
      files: { data: unnamed(files.data), control: unnamed(files.control) },
    }),
    keys: ({ data }) => [
      data.name,
      ...Object.values(data.files).map((file) => file?.source.key.replace(/.*\//s, '') ?? ''),
    ],
    async eraseFiles({ id, data }, services) {
      await services.privateBucket.erase(dropFolder(services, id));
      // What was taken from an inbox stays there as an old version, and its name as a delete marker.
      for (const file of Object.values(data.files))
        if (file?.source.key)
          await services.exchangeBucket.eraseUpTo(file.source.key, new Date(file.source.modifiedAt));
    },
  }),
  personalData(notices, {
    erased: ({ data: { to } }) => ({ to: to.channel === 'mail' ? { ...to, addresses: [] } : to }),
  }),
  personalData(orders, {
    erased: () => ({ targets: [], moreTargets: undefined, reason: '', options: {}, seen: {} }),
    keys: ({ data }) => data.targets.slice(0, MOST_TARGETS_AS_KEYS),
  }),
  personalData(approvals, { erased: () => ({ values: {}, plan: { en: '', de: '' }, reason: '' }) }),
  personalData(doubts, { erased: () => ({ why: '', phrase: undefined }) }),
  personalData(expiries, { erased: () => ({ exchange: [], repeats: undefined }) }),
  personalData(holds, { erased: () => ({ reason: '' }) }),
];

export async function rulesOf({ personalData: own }: Pick<Exchange, 'personalData'>): Promise<ErasureRules> {
  const rules = await own?.();
  return { ...rules, kinds: [...(rules?.kinds ?? []), ...SHARED] };
}
