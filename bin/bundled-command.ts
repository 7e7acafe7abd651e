// The entry point of the commands that have a bundle of their own.
import * as z from 'zod';
import { exitOnOutputError } from './cli/output-errors.js';
import { runCli } from './cli/run.js';

// Zod would compile a parser for each section, which costs more than the few times that one is used.
z.config({ jitless: true });
exitOnOutputError();
void runCli(process.argv.slice(2));
