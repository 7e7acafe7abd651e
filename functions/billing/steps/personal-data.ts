import { ERASED, type ErasureRules, personalData } from '../../shared/erasure/rules.js';
import { accounts, transactions } from '../model.js';

export const billingPersonalData: ErasureRules = {
  kinds: [
    personalData(transactions, {
      // A deleted bill is still due, for the end of its record's seven years.
      hasEnded: ({ state }) => ['deleted', 'closed', 'replaced', 'dismissed'].includes(state),
      erased: () => ({ fileName: ERASED }),
      keys: ({ data }) => [data.fileName],
      person: ({ data: { partner, title, fileName, issue } }) => ({
        name: partner,
        data: { partner, title, fileName, records: issue?.records, total: issue?.total },
      }),
      owns: ({ data }, other) => other.id === data.drop,
    }),
    personalData(accounts, {
      hasEnded: ({ state }) => state === 'disabled',
      erased: () => ({ name: ERASED, address: [], mail: [] }),
      person: ({ data: { user, name, address, mail } }) => ({
        name: `${name} (${user})`,
        address: address.join(', '),
        data: { user, name, address, mail },
      }),
    }),
  ],
};
