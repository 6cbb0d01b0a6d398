import { glob, mkdir, readdir, rm } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { execa } from "execa";
import { messageOf, SurgegateError } from "../../contracts/errors.ts";
import type { Program } from "./child.ts";
import { condaProgram } from "./conda.ts";
import { cachedFolder, installedProgram, onPath } from "./find.ts";

const DEBIAN_PACKAGES = ["redis-server", "redis-tools", "libjemalloc2", "liblzf1", "libatomic1"];

async function unpackedRedis(folder: string): Promise<Program> {
  const libraries = await Array.fromAsync(glob("usr/lib/*-linux-gnu*", { cwd: folder }));
  const LD_LIBRARY_PATH = libraries.map((path) => join(folder, path)).join(delimiter);
  return { file: join(folder, "usr/bin/redis-server"), env: { LD_LIBRARY_PATH } };
}

/** Unpacks the distribution's packages, which needs no root. */
async function fetchWithApt(folder: string): Promise<void> {
  console.error("Fetching Redis from this system's apt sources.");
  const apt = join(folder, "apt");
  await mkdir(join(apt, "lists/partial"), { recursive: true });
  const own = ["-o", `Dir::State::Lists=${apt}/lists`, "-o", `Dir::Cache=${apt}`];
  const run = execa({ cwd: apt });
  // One unreachable source fails the update, and the download tells whether that mattered.
  await run({ reject: false })`apt-get ${own} update`;
  await run`apt-get ${own} download ${DEBIAN_PACKAGES}`;
  for (const file of await readdir(apt)) {
    if (file.endsWith(".deb")) await run`dpkg -x ${file} ${folder}`;
  }
  await rm(apt, { recursive: true });

  const { file, env } = await unpackedRedis(folder);
  const { stdout } = await execa(file, ["--version"], { env });
  if (/ v=[0-6]\./.test(stdout)) throw new Error(`apt's Redis is older than 7: ${stdout}`);
}

/** The distribution's Redis. */
export async function aptRedis(): Promise<Program> {
  return unpackedRedis(await cachedFolder("redis-apt", fetchWithApt));
}

/** A current Valkey. */
export async function condaValkey(): Promise<Program> {
  return { file: await condaProgram("valkey-server=9.1.0", "valkey-server") };
}

/** The Redis in SURGEGATE_REDIS, else on PATH, else whichever this machine can fetch. */
export async function findRedis(): Promise<Program> {
  const installed = installedProgram("SURGEGATE_REDIS", ["redis-server", "valkey-server"]);
  if (installed !== undefined) return { file: installed };

  const failures: string[] = [];
  const sources = { "apt-get": aptRedis, micromamba: condaValkey };
  for (const [installer, fetch] of Object.entries(sources)) {
    try {
      if (onPath(installer) !== undefined) return await fetch();
    } catch (error) {
      failures.push(messageOf(error));
    }
  }
  const advice =
    "Redis is not on PATH, and could not be fetched with apt or micromamba. Install Redis 7 or " +
    'later, or Valkey ("apt install redis-server", "brew install valkey"), or name one in ' +
    "SURGEGATE_REDIS.";
  throw new SurgegateError("program_missing", [advice, ...failures].join("\n"));
}
