import { bundledFonts } from '../../shared/adapters/font-files.js';
import { lambdaHandlers } from '../../shared/adapters/lambda-handlers.js';
import { services } from '../../shared/adapters/lambda-runtime.js';
import { httpGet } from '../adapters/http.js';
import { withAdapters } from '../adapters/index.js';
import { libxslt } from '../adapters/libxslt.js';
import { signingKeys } from '../adapters/signing-keys.js';
import { delivery } from '../index.js';
import { PROOF_URL_VARIABLE } from '../rules/settings.js';

const intakeServices = withAdapters(services);

export const { worker, collect, sweep, balance } = lambdaHandlers(delivery, {
  ...intakeServices,
  get: httpGet(services.config.proxy),
  signingKey: signingKeys(services.config, intakeServices.secrets),
  xslt: libxslt(import.meta.url),
  fonts: bundledFonts,
  proofUrl: process.env[PROOF_URL_VARIABLE] ?? '',
});
