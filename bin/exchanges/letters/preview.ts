import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Procedure } from '../../../functions/letters/config/schema.js';
import { readZip } from '../../../functions/letters/formats/zip-reader.js';
import { jobId, letterId } from '../../../functions/letters/model.js';
import { findingsOf, type PackageContent } from '../../../functions/letters/rules/check-package.js';
import { procedureNamed } from '../../../functions/letters/rules/inboxes.js';
import { planJobs } from '../../../functions/letters/rules/plan-jobs.js';
import { inspectPackage } from '../../../functions/letters/steps/intake/inspect-package.js';
import { installedFonts } from '../../../functions/shared/adapters/font-files.js';
import { describeFinding, type Finding, isError } from '../../../functions/shared/findings.js';
import { worded } from '../../../functions/shared/phrases/stored.js';
import type { SeekableFile } from '../../../functions/shared/storage.js';
import { counted } from '../../../functions/shared/text.js';
import { localDay } from '../../../functions/shared/time.js';
import { command } from '../../cli/command.js';
import { config, settingsStage } from '../../cli/options.js';
import { print, progress, report } from '../../cli/output.js';
import type { StageOptions } from '../../cli/stage.js';
import { inspectionOf, type PackageOptions, packageCommand, summaryOf } from './offline-package.js';
import { offlineSettings } from './offline-settings.js';

export const commands = [
  packageCommand('preview', "write a package's print jobs offline, just as the gateway would")
    .option('--out <folder>', 'where to write their files', '.')
    .action(preview),
  command(
    'test-sheet <procedure>',
    'write the pages that calibrate preprinted PZUs and slips',
    settingsStage,
    config,
  )
    .option('--out <file>', 'where to write the PDF', 'test-sheet.pdf')
    .action(testSheet),
];

// No stage gets this far, so a preview shares no name and no franking number with a real job.
const FIRST_PREVIEW_SID = 9_000_000_001;

interface Preview {
  jobs: { job: string; group: string; letters: number; files: string[] }[];
  findings: Finding[];
}

async function preview(file: string, options: PackageOptions & { out: string }): Promise<void> {
  const { procedures, timeZone } = offlineSettings(options);
  const inspection = await inspectionOf(file, procedures, options);
  const { procedure, name } = inspection.incoming;
  progress(`Checking ${name}`);
  let made: Preview = { jobs: [], findings: [] };
  const result = await inspectPackage({
    ...inspection,
    async keep(archive, content) {
      const day = localDay(new Date(), timeZone);
      made = await writeJobs(archive, content, { procedure, name, day, out: options.out });
    },
  });

  const findings = [...findingsOf(result), ...made.findings];
  report(options, { ack: result.ack.status, jobs: made.jobs, findings }, [
    ...findings.map(describeFinding),
    summaryOf(name, result),
    ...made.jobs.map(
      ({ job, group, letters }) => `${join(options.out, job)}.*: ${counted(letters, 'letter')}, ${group}`,
    ),
  ]);
  if (findings.some(isError)) process.exitCode = 1;
}

async function writeJobs(
  zip: SeekableFile,
  content: PackageContent,
  { procedure, name, day, out }: { procedure: Procedure; name: string; day: string; out: string },
): Promise<Preview> {
  // The PDF library is slow to load, and a package that is refused does without it.
  const { jobFiles } = await import('../../../functions/letters/steps/production/job-files.js');
  const printable = content.letters
    .map((data, index) => ({ id: letterId(name, index + 1), data }))
    .filter(({ data }) => !data.stopped && !data.hold);
  const entries = new Map(printable.map(({ id, data }) => [id, data]));
  const source = { procedure, day, archive: await readZip(zip), fonts: installedFonts() };
  const made: Preview = { jobs: [], findings: [] };
  let sid = FIRST_PREVIEW_SID;
  mkdirSync(out, { recursive: true });
  for (const { group, members } of planJobs(printable, procedure.print)) {
    const job = jobId(procedure.name, sid);
    progress(`Writing ${job}`);
    const letters = members.flatMap((id) => {
      const entry = entries.get(id);
      return entry ? [{ ...entry, id, sid: sid++ }] : [];
    });
    const { files, remarks } = await jobFiles({ ...source, id: job, letters });
    for (const file of files) writeFileSync(join(out, file.name), file.content);
    for (const { letter, message, isLeftOut } of remarks) {
      const severity = isLeftOut ? 'error' : 'warning';
      made.findings.push({
        severity,
        file: content.tableName,
        line: entries.get(letter)?.line,
        ...worded(message),
      });
    }
    const count = members.length - remarks.filter(({ isLeftOut }) => isLeftOut).length;
    if (count > 0)
      made.jobs.push({ job, group, letters: count, files: files.map((file) => join(out, file.name)) });
  }
  return made;
}

async function testSheet(name: string, options: StageOptions & { out: string }): Promise<void> {
  const procedure = procedureNamed(offlineSettings(options).procedures, name);
  const { writeTestSheet } = await import('../../../functions/letters/formats/print/test-sheet.js');
  writeFileSync(options.out, await writeTestSheet(installedFonts(), procedure.print));
  print(`${options.out}: print page 1 on the PZU and page 2 on the slip, at actual size.`);
}
