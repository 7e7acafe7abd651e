import { exitOnOutputError } from './cli/output-errors.js';
import { runCli } from './cli/run.js';

exitOnOutputError();
await runCli(process.argv.slice(2));
