import {
  existsSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { PoststelleError } from '../../functions/shared/errors.js';
import { toolsFolder } from '../paths.js';
import { type Progress, run } from '../run.js';
import { withToolsLock } from './lock.js';

interface Program {
  debian: string[];
  brew: string;
  /** The folder in which the Debian package puts the program, if that is not usr/bin. */
  folder?: string;
  /** Arguments that tell an unpacked copy where its helpers are. */
  relocate?: (root: string) => string[];
}

const PROGRAMS = {
  curl: { debian: ['curl'], brew: 'curl' },
  dmtxread: { debian: ['dmtx-utils'], brew: 'dmtx-utils' },
  gpg: {
    debian: ['gpg', 'gpg-agent'],
    brew: 'gnupg',
    relocate: (root) => ['--agent-program', join(root, 'usr/bin/gpg-agent')],
  },
  gpgconf: { debian: ['gpgconf'], brew: 'gnupg' },
  'gpg-connect-agent': { debian: ['gpgconf'], brew: 'gnupg' },
  gs: { debian: ['ghostscript'], brew: 'ghostscript' },
  ldapadd: { debian: ['ldap-utils'], brew: 'openldap' },
  ldapmodify: { debian: ['ldap-utils'], brew: 'openldap' },
  ldapsearch: { debian: ['ldap-utils'], brew: 'openldap' },
  openssl: { debian: ['openssl'], brew: 'openssl' },
  pdfinfo: { debian: ['poppler-utils'], brew: 'poppler' },
  pdfsig: { debian: ['poppler-utils'], brew: 'poppler' },
  pdftocairo: { debian: ['poppler-utils'], brew: 'poppler' },
  pdftoppm: { debian: ['poppler-utils'], brew: 'poppler' },
  pdftotext: { debian: ['poppler-utils'], brew: 'poppler' },
  qpdf: { debian: ['qpdf'], brew: 'qpdf' },
  sftp: {
    debian: ['openssh-client'],
    brew: 'openssh',
    relocate: (root) => ['-S', join(root, 'usr/bin/ssh')],
  },
  slapd: { debian: ['slapd'], brew: 'openldap', folder: 'usr/sbin' },
  sshd: { debian: ['openssh-server', 'libnss-wrapper'], brew: 'openssh', folder: 'usr/sbin' },
  unzip: { debian: ['unzip'], brew: 'unzip' },
  xmllint: { debian: ['libxml2-utils'], brew: 'libxml2' },
  xmlsec1: { debian: ['xmlsec1'], brew: 'libxmlsec1' },
  zbarimg: { debian: ['zbar-tools'], brew: 'zbar' },
  zip: { debian: ['zip'], brew: 'zip' },
} satisfies Record<string, Program>;

export type ProgramName = keyof typeof PROGRAMS;

/**
 * Makes programs available on this process's PATH. Those that the machine lacks are unpacked from its own
 * distribution's packages into .local/tools, which needs no root and starts no service.
 */
export async function providePrograms(names: ProgramName[], progress: Progress): Promise<void> {
  const launchers = join(toolsFolder(), 'bin');
  process.env.PATH = [process.env.PATH, launchers].join(delimiter);
  if (!names.every(pathOf)) await withToolsLock('debian', () => unpackMissing(names, launchers, progress));
}

async function unpackMissing(names: ProgramName[], launchers: string, progress: Progress): Promise<void> {
  const missing = names.filter((name) => !pathOf(name));
  if (missing.length === 0) return;

  const programs: Program[] = missing.map((name) => PROGRAMS[name]);
  const packages = [...new Set(programs.flatMap((program) => program.debian))];
  const root = unpackedRoot();
  progress(`Unpacking ${packages.join(', ')} into .local/tools, once`);
  await unpack(packages, root).catch((cause: unknown) => {
    const formulas = [...new Set(programs.map((program) => program.brew))];
    throw new PoststelleError(
      `${missing.join(', ')}: not found, and not to be had without root. Install with:\n` +
        `  sudo apt-get install ${packages.join(' ')}    (Debian, Ubuntu)\n  brew install ${formulas.join(' ')}    (macOS)`,
      { cause },
    );
  });
  mkdirSync(launchers, { recursive: true });
  for (const name of missing) writeFileSync(join(launchers, name), launcher(name, root), { mode: 0o755 });
}

export function unpackedRoot(): string {
  return join(toolsFolder(), 'debian');
}

export function pathOf(name: ProgramName): string | undefined {
  return (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);
}

async function unpack(packages: string[], root: string): Promise<void> {
  const [lists, cache] = [join(root, '.lists'), join(root, '.cache')];
  const archives = join(cache, 'archives');
  for (const folder of [lists, archives]) mkdirSync(join(folder, 'partial'), { recursive: true });
  const settings = [`Dir::State::Lists=${lists}`, `Dir::Cache=${cache}`, 'Debug::NoLocking=1'];
  const aptGet = (...args: string[]) =>
    run('apt-get', ['-qq', ...settings.flatMap((one) => ['-o', one]), ...args]);
  await aptGet('update');
  await aptGet('install', '--download-only', '--reinstall', '--no-install-recommends', '--yes', ...packages);
  for (const file of readdirSync(archives).filter((name) => name.endsWith('.deb'))) {
    await run('dpkg', ['--extract', join(archives, file), root]);
  }
  redirectLinks(root);
}

/** A package's absolute links expect it to be installed. Those to unpacked files are pointed at them. */
function redirectLinks(root: string): void {
  for (const entry of readdirSync(root, { recursive: true, withFileTypes: true })) {
    const link = join(entry.parentPath, entry.name);
    const target = entry.isSymbolicLink() ? readlinkSync(link) : '';
    if (!isAbsolute(target) || !existsSync(join(root, target))) continue;
    rmSync(link);
    symlinkSync(join(root, target), link);
  }
}

/** Environment variables that point unpacked programs at their libraries, each with the pattern of the folders that it lists. */
const SEARCH_PATHS = {
  LD_LIBRARY_PATH: /^(usr\/)?lib(\/[^/]+-linux-[^/]+)?$/,
  GS_LIB: /ghostscript\/[\d.]+\/(Resource(\/Init|\/Font)?|lib|iccprofiles)$/,
  // zbar and libdmtx read images through ImageMagick.
  MAGICK_CODER_MODULE_PATH: /ImageMagick-[^/]+\/modules-[^/]+\/coders$/,
  MAGICK_CONFIGURE_PATH: /^etc\/ImageMagick-\d+$/,
};

function launcher(name: ProgramName, root: string): string {
  const program: Program = PROGRAMS[name];
  const quoted = (word: string): string => `'${word.replaceAll("'", `'\\''`)}'`;
  const unpacked = readdirSync(root, { recursive: true, encoding: 'utf8' });
  const exports = Object.entries(SEARCH_PATHS).flatMap(([variable, pattern]) => {
    const folders = unpacked.filter((path) => pattern.test(path)).map((path) => join(root, path));
    return folders.length > 0 ? `export ${variable}=${quoted(folders.join(delimiter))}\n` : [];
  });
  const command = [join(root, program.folder ?? 'usr/bin', name), ...(program.relocate?.(root) ?? [])];
  return `#!/bin/sh\n${exports.join('')}exec ${command.map(quoted).join(' ')} "$@"\n`;
}
