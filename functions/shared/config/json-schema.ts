import * as z from 'zod';
import type { Exchange } from '../exchange.js';
import { settingsSchema } from './schema.js';

/** The JSON Schema of poststelle.yaml, for completion and help in editors. */
export function jsonSchema(exchanges: Exchange[]): string {
  // Any setting may stand at the top or in a stage, so only `config check` can say that one is missing.
  // What is required is therefore listed as `needed`, which editors ignore and the manual shows.
  const { $schema, ...settings } = z.toJSONSchema(settingsSchema(exchanges), {
    io: 'input',
    target: 'draft-7',
    override: ({ jsonSchema: node }) => {
      if (node.required) Object.assign(node, { needed: node.required, required: undefined });
      if (node.type === 'object') Object.assign(node, { type: ['object', 'null'] });
    },
  });
  const references = Object.keys(settings.properties ?? {}).map((key) => [
    key,
    { $ref: `#/properties/${key}` },
  ]);
  const stages = {
    description: 'Each stage is deployed on its own. What it sets is laid over the settings at the top.',
    type: 'object',
    additionalProperties: { ...settings, properties: Object.fromEntries(references) },
  };
  const schema = {
    $schema,
    title: 'poststelle.yaml',
    ...settings,
    properties: { ...settings.properties, stages },
  };
  return `${JSON.stringify(schema, null, 2)}\n`;
}
