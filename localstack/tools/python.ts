import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, PoststelleError } from '../../functions/shared/errors.js';
import { toolsFolder } from '../paths.js';
import { type Progress, run } from '../run.js';
import { withToolsLock } from './lock.js';

// Prints the wheel of pip that comes with Python. pip runs from there, since installing it would take as long as all the rest.
const FIND_PIP = `import ensurepip, glob, sys, sysconfig, venv
assert sys.version_info >= (3, 10)
folders = [sysconfig.get_config_var("WHEEL_PKG_DIR"), f"{ensurepip.__path__[0]}/_bundled"]
print([wheel for folder in folders for wheel in glob.glob(f"{folder}/pip-*.whl")][0])`;

/** A program from PyPI, in a virtual environment of its own. */
export interface PythonTool {
  name: string;
  /** The folder of the virtual environment, below .local/tools. */
  folder: string;
  requirements: string;
  /** The one version of Python that it runs on, such as 3.13. Default: any from 3.10 on. */
  pythonVersion?: string;
  /** Whether `requirements` pins every dependency, so that pip need not resolve any. */
  hasAllDependencies?: boolean;
}

export function programOf({ folder }: PythonTool, program = 'python'): string {
  return join(toolsFolder(), folder, 'bin', program);
}

/** Installs a tool's pinned requirements into its virtual environment, unless exactly those are installed already. */
export function installPythonTool(tool: PythonTool, progress: Progress): Promise<void> {
  return withToolsLock(tool.folder, () => install(tool, progress));
}

async function install(tool: PythonTool, progress: Progress): Promise<void> {
  const { name, requirements } = tool;
  const [folder, python] = [join(toolsFolder(), tool.folder), programOf(tool)];
  const wanted = readFileSync(requirements, 'utf8');
  const stamp = join(folder, 'installed.txt');
  if (existsSync(python) && existsSync(stamp) && readFileSync(stamp, 'utf8') === wanted) return;

  progress(`Installing ${name} from PyPI into .local/tools, once`);
  rmSync(folder, { recursive: true, force: true });
  const pip = await makeEnvironment(tool, folder);
  const quietly = ['--quiet', '--no-compile', '--disable-pip-version-check'];
  const what = [...(tool.hasAllDependencies ? ['--no-deps'] : []), '-r', requirements];
  await run(python, [...pip, 'install', ...quietly, ...what]).catch((cause: unknown) => {
    throw new PoststelleError(
      `${messageOf(cause)}\nTo try it by hand:\n  ${python} ${pip.join(' ')} install ${what.join(' ')}`,
      { cause },
    );
  });
  writeFileSync(stamp, wanted);
}

/**
 * Uses the machine's Python if it has the right one, and else takes that from conda-forge, which needs no root.
 * Returns the arguments with which the environment's Python runs pip.
 */
async function makeEnvironment({ name, pythonVersion }: PythonTool, folder: string): Promise<string[]> {
  const [python, wanted] = [`python${pythonVersion ?? 3}`, pythonVersion ?? '3.10 or later'];
  const answerOf = (program: string, ...args: string[]) => run(program, args).catch(() => undefined);
  const wheel = await answerOf(python, '-c', FIND_PIP);
  if (wheel) {
    await run(python, ['-m', 'venv', '--without-pip', folder]);
    return [join(wheel.trim(), 'pip')];
  }
  const options = ['--quiet', '--yes', '--prefix', folder, '--override-channels', '--channel', 'conda-forge'];
  for (const conda of ['micromamba', 'mamba', 'conda']) {
    if (!(await answerOf(conda, '--version'))) continue;
    await run(conda, ['create', ...options, `python=${pythonVersion ?? '3.13'}`, 'pip']);
    return ['-m', 'pip'];
  }
  throw new PoststelleError(
    `${name} needs Python ${wanted} with its venv module, or micromamba to fetch that. Install it with:\n` +
      `  sudo apt-get install ${python} ${python}-venv    (Debian, Ubuntu)\n  brew install python${pythonVersion ? `@${pythonVersion}` : ''}    (macOS)`,
  );
}
