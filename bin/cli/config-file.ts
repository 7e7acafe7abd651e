import { existsSync } from 'node:fs';
import { parseConfig } from '../../functions/exchanges.js';
import type { Config } from '../../functions/shared/config/schema.js';
import { configText } from '../../functions/shared/config/text.js';
import { ConfigError } from '../../functions/shared/errors.js';
import { readGivenFile } from './files.js';

export const CONFIG_FILE_NAME = 'poststelle.yaml';

export function loadStages(file: string): Config[] {
  if (!existsSync(file))
    throw new ConfigError(`${file} does not exist; "poststelle init" writes one, and --config names another`);
  return parseConfig(configText(readGivenFile(file)), file);
}

/** Reads the settings of one stage: the named one, or without a name the first in the file. */
export function loadStage(file: string, name: string | undefined): Config {
  const stages = loadStages(file);
  const config = stages.find(({ stage }) => name === undefined || stage === name);
  if (config) return config;
  throw new ConfigError(`${file} has no stage ${name}, only ${stages.map(({ stage }) => stage).join(', ')}`);
}
