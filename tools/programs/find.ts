import { existsSync } from "node:fs";
import { chmod, mkdir, mkdtemp, rename, rm } from "node:fs/promises";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { SurgegateError } from "../../contracts/errors.ts";

export function onPath(command: string): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return folders.map((folder) => join(folder, command)).find((file) => existsSync(file));
}

/** The program that an environment variable names, else the first of `commands` on PATH. */
export function installedProgram(variable: string, commands: string[]): string | undefined {
  const named = process.env[variable];
  if (!named) return commands.map(onPath).find((file) => file !== undefined);
  const file = existsSync(named) ? named : onPath(named);
  if (file !== undefined) return file;
  throw new SurgegateError(
    "program_missing",
    `${variable} names ${named}, which does not exist. Correct it, or unset it to have ` +
      `${commands[0]} found on PATH or installed for you.`,
  );
}

/**
 * A folder in the user's cache, filled by `fetch` the first time. The folder is renamed into place
 * once it is complete, so two processes can safely fetch it at the same time.
 */
export async function cachedFolder(
  name: string,
  fetch: (draft: string, finalFolder: string) => Promise<void>,
  cacheHome = process.env.XDG_CACHE_HOME || join(homedir(), ".cache"),
): Promise<string> {
  const cache = join(cacheHome, "surgegate");
  const folder = join(cache, name);
  if (existsSync(folder)) return folder;

  await mkdir(cache, { recursive: true });
  const draft = await mkdtemp(`${folder}.fetching-`);
  try {
    await fetch(draft, folder);
    // A temporary folder is private, and a server may have to run as another user.
    await chmod(draft, 0o755);
    await rename(draft, folder);
  } catch (error) {
    if (!existsSync(folder)) throw error;
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
  return folder;
}
