// Debian's packages, unpacked into a folder. That needs no root, and starts no service.
import { glob, mkdir, rm } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { execa } from "execa";

export interface AptPackages {
  /** Unpacked without what they depend on. */
  alone: string[];
  /** Unpacked with whatever they depend on and this system lacks. */
  withDependencies?: string[];
}

export async function unpackAptPackages(folder: string, packages: AptPackages): Promise<void> {
  const apt = join(folder, "apt");
  await mkdir(join(apt, "lists/partial"), { recursive: true });
  await mkdir(join(apt, "archives/partial"), { recursive: true });
  const settings = [`Dir::State::Lists=${apt}/lists`, `Dir::Cache=${apt}`, "Debug::NoLocking=1"];
  const own = settings.flatMap((setting) => ["-o", setting]);
  const run = execa({ cwd: apt });
  // One unreachable source fails the update, and the download tells whether that mattered.
  await run({ reject: false })`apt-get ${own} update`;
  await run`apt-get ${own} download ${packages.alone}`;
  if (packages.withDependencies !== undefined) {
    const onlyDownload = ["--download-only", "--reinstall", "--no-install-recommends", "--yes"];
    await run`apt-get ${own} install ${onlyDownload} ${packages.withDependencies}`;
  }
  for await (const file of glob("**/*.deb", { cwd: apt })) await run`dpkg -x ${file} ${folder}`;
  await rm(apt, { recursive: true });
}

/** The environment in which the unpacked programs find the unpacked libraries. */
export async function libraryEnvironment(folder: string): Promise<NodeJS.ProcessEnv> {
  const libraries = await Array.fromAsync(glob("{,usr/}lib/*-linux-gnu*", { cwd: folder }));
  return { LD_LIBRARY_PATH: libraries.map((path) => join(folder, path)).join(delimiter) };
}
