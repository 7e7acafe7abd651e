import { Option } from 'commander';
import { config, json } from '../../cli/options.js';
export const stageOrSettings = new Option(
  '--stage <name>',
  'a deployed stage, or with --folder whose settings to use',
);
const folderOption = (): Option =>
  new Option('--folder <path>', 'work on premises, with no AWS: state, logs and secrets/ lie in here');
export const folder = folderOption();
export const neededFolder = folderOption().makeOptionMandatory();
export const subscription = new Option(
  '--subscription <name>',
  "a subscriber's directory (default: central's)",
);
export const exportJob = new Option('--export <name>', 'with --folder: the export whose leavers they are');
export const dryRun = new Option('--dry-run', 'show the change entry by entry, and make none');
export const where = [folder, stageOrSettings, config, json];
