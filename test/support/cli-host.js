// Runs one command line after another, so that the built CLI and the AWS SDK are loaded once for many commands.
import { runCli } from '../../dist/bin/cli/run.js';

process.on('message', async ({ args, cwd, env }) => {
  const written = { stdout: [], stderr: [] };
  for (const [stream, chunks] of Object.entries(written))
    process[stream]._write = (chunk, _encoding, done) => {
      chunks.push(Buffer.from(chunk));
      done();
    };
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, env);
  process.chdir(cwd);
  process.exitCode = 0;
  await runCli(args);
  const [stdout, stderr] = Object.values(written).map((chunks) => String(Buffer.concat(chunks)));
  process.send({ code: process.exitCode, stdout, stderr });
});
process.on('disconnect', () => process.exit());
