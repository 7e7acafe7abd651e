import { ERASED, type ErasureRules, personalData } from '../../shared/erasure/rules.js';
import { uploads } from '../model.js';

/** People are in the directories and in the files. Only the error of a refused file may quote a DN. */
export const directoryPersonalData: ErasureRules = {
  kinds: [
    personalData(uploads, {
      erased: ({ data }) => ({ trouble: data.trouble && ERASED, troublePhrase: undefined }),
    }),
  ],
};
