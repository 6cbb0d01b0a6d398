import { join } from "node:path";
import { execa } from "execa";
import { messageOf, SurgegateError } from "../../contracts/errors.ts";
import { libraryEnvironment, unpackAptPackages } from "./apt.ts";
import type { Program } from "./child.ts";
import { condaProgram } from "./conda.ts";
import { cachedFolder, installedProgram, onPath } from "./find.ts";

const DEBIAN_PACKAGES = ["redis-server", "redis-tools", "libjemalloc2", "liblzf1", "libatomic1"];

async function unpackedRedis(folder: string): Promise<Program> {
  return { file: join(folder, "usr/bin/redis-server"), env: await libraryEnvironment(folder) };
}

/** Unpacks the distribution's packages, which needs no root. */
async function fetchWithApt(folder: string): Promise<void> {
  console.error("Fetching Redis from this system's apt sources.");
  await unpackAptPackages(folder, { alone: DEBIAN_PACKAGES });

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
