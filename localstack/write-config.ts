import { readFileSync, writeFileSync } from 'node:fs';
import { parse, stringify } from 'yaml';
import { parseConfig } from '../functions/exchanges.js';
import { overlay } from '../functions/shared/config/overlay.js';
import type { Config } from '../functions/shared/config/schema.js';
import { configText } from '../functions/shared/config/text.js';
import { LOCAL_EXCHANGES } from './exchanges.js';
import { LOCAL_AWS } from './isolation.js';
import { LOCAL_STAGE, readLocalConfig } from './local-config.js';
import { stackPaths } from './paths.js';
import { ownHost, type Plan } from './plan.js';
import type { Progress } from './run.js';

/** The stage that a local stack is based on: the one named `local`, or else the first that is not production, or else the first. */
export function chosenStage(file: string): Config | undefined {
  const configs = parseConfig(configText(readFileSync(file)), file);
  return (
    configs.find(({ stage }) => stage === LOCAL_STAGE) ??
    configs.find(({ production }) => !production) ??
    configs[0]
  );
}

/** Writes the local stack's config: the chosen stage, with every outside address replaced by one on this machine. */
export async function writeLocalConfig(
  plan: Plan,
  file: string,
  start: { sftpHostKey: string; progress: Progress },
  last: object = {},
): Promise<Config> {
  const chosen = chosenStage(file);
  const { stages, ...common } = parse(configText(readFileSync(file)), { merge: true });
  const local = {
    production: false,
    aws: LOCAL_AWS,
    kms: { keyArn: undefined, formerKeys: undefined },
    vpc: undefined,
    proxy: undefined,
    landingZone: undefined,
    accessLogs: undefined,
    backup: undefined,
    // CloudFormation in the emulators has no Transfer Family. The accounts are made through its API instead.
    sftp: { enabled: false },
    drops: { settleSeconds: 3 },
    evidence: {
      lock: undefined,
      timeStamping: chosen?.evidence.timeStamping && {
        url: `http://${ownHost(plan)}:${plan.ports.sealStamps}/`,
        trust: undefined,
      },
    },
    ...(chosen?.jira && { jira: { url: `http://${ownHost(plan)}:${plan.ports.jira}`, trust: undefined } }),
  };
  const own = await Promise.all(
    LOCAL_EXCHANGES.map((exchange) => chosen && exchange.settings?.(plan, chosen, start)),
  );
  const stage = stages?.[chosen?.stage ?? LOCAL_STAGE] ?? {};
  const settings = [common, stage, local, ...own.filter(Boolean), last].reduce(overlay, {});
  // A setting that is `undefined` is left out of the file.
  const yaml = stringify({ stages: { [LOCAL_STAGE]: settings } }, { aliasDuplicateObjects: false });
  writeFileSync(stackPaths(plan.folder).config, yaml);
  return readLocalConfig(plan);
}
