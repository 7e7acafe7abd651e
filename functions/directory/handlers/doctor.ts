import { doctorHandler } from '../../shared/adapters/doctor-handler.js';
import { services } from '../../shared/adapters/lambda-runtime.js';
import { SecretStore } from '../../shared/adapters/secret-store.js';
import { withAdapters } from '../adapters/index.js';
import { inLambda } from '../config/servers.js';
import { directory } from '../index.js';
import { directoryOf } from '../rules/targets.js';
import { examine } from '../steps/examine.js';

export const handler = doctorHandler(directory, () =>
  examine(withAdapters(services, new SecretStore(services.config)), inLambda(directoryOf(services.config))),
);
