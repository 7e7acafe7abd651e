import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { isolatedEnvironment, LOCAL_AWS } from './isolation.js';
import { LOCAL_STAGE } from './local-config.js';
import { compileCache, packaged, stackPaths } from './paths.js';
import type { Plan } from './plan.js';
import { run } from './run.js';

async function node(plan: Plan, args: string[], variables: Record<string, string> = {}): Promise<void> {
  const env = {
    ...isolatedEnvironment(plan),
    NODE_COMPILE_CACHE: compileCache(),
    ...variables,
  };
  // In an empty folder, no cdk.json of the user's can name a profile or a plug-in.
  await run(process.execPath, args, { env, cwd: stackPaths(plan.folder).home });
}

async function cdk(plan: Plan, ...args: string[]): Promise<void> {
  const cli = createRequire(import.meta.url).resolve('aws-cdk/bin/cdk');
  await node(plan, [cli, ...args, '--no-notices']);
}

export async function synthesize(plan: Plan): Promise<void> {
  const { assembly, config } = stackPaths(plan.folder);
  const context = JSON.stringify({ config, stage: LOCAL_STAGE });
  await node(plan, [packaged('scripts/app.js')], {
    CDK_OUTDIR: assembly,
    CDK_CONTEXT_JSON: context,
    // The CDK's check of the templates against CloudFormation's schemas takes a third of the time, and no emulator needs it.
    CDK_VALIDATION: 'false',
    // esbuild would collect its garbage each time that its memory has doubled.
    GOGC: '400',
  });
  for (const name of readdirSync(assembly))
    if (name.endsWith('.metadata.json')) keepOnlyErrors(join(assembly, name));
}

/** The CDK reads a stack's metadata anew for each of its events, which takes a quarter of a deploy. Only errors bear on that. */
function keepOnlyErrors(file: string): void {
  const byConstruct: Record<string, { type: string }[]> = JSON.parse(readFileSync(file, 'utf8'));
  const kept = Object.entries(byConstruct).filter(([, entries]) =>
    entries.some(({ type }) => type === 'aws:cdk:error'),
  );
  writeFileSync(file, JSON.stringify(Object.fromEntries(kept)));
}

export function bootstrap(plan: Plan): Promise<void> {
  return cdk(plan, 'bootstrap', `aws://${LOCAL_AWS.account}/${LOCAL_AWS.region}`);
}

export function deploy(plan: Plan): Promise<void> {
  const { assembly } = stackPaths(plan.folder);
  // LocalStack makes a stack's resources one after another, and sleeps while it waits for each.
  const concurrency = `--concurrency=${plan.emulator === 'localstack' ? 4 : 1}`;
  return cdk(
    plan,
    'deploy',
    '--all',
    '--app',
    assembly,
    concurrency,
    '--method=direct',
    '--require-approval=never',
  );
}
