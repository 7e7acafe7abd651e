import { readFileSync } from 'node:fs';
import { parse, stringify } from 'yaml';
import { overlay } from '../../functions/shared/config/overlay.js';

/** The example config with `settings` laid over it. */
export const exampleWith = (settings) =>
  stringify(overlay(parse(readFileSync('poststelle.yaml', 'utf8'), { merge: true }), settings));
