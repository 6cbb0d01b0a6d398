// Each service keeps its last trusted reading of the clocks in the data folder, so that a restart
// does not make it trust a clock that has jumped.
import { randomUUID } from "node:crypto";
import { mkdir, readdir, readFile, rename, writeFile } from "node:fs/promises";
import { uptime } from "node:os";
import { basename, join } from "node:path";
import { z } from "zod";
import type { ClockReading } from "./compare.ts";

const readingSchema = z.object({ wallMs: z.number(), uptimeMs: z.number(), bootId: z.string() });

/** Where the system gives no boot id, uptimes are compared only within this process. */
const bootId = readFile("/proc/sys/kernel/random/boot_id", "utf8").catch(() => randomUUID());

const folderIn = (dataDir: string): string => join(dataDir, "clocks");

export async function readClocks(): Promise<ClockReading> {
  return { bootId: (await bootId).trim(), wallMs: Date.now(), uptimeMs: uptime() * 1000 };
}

/** Undefined if there is none, or if it is damaged: the other clocks are still compared. */
export function storedReading(dataDir: string, service: string): Promise<ClockReading | undefined> {
  return readFile(join(folderIn(dataDir), `${service}.json`), "utf8")
    .then((text) => readingSchema.parse(JSON.parse(text)))
    .catch(() => undefined);
}

export async function storeReading(
  dataDir: string,
  service: string,
  reading: ClockReading,
): Promise<void> {
  await mkdir(folderIn(dataDir), { recursive: true });
  // Replicas may share the folder, so each writes to its own temporary file.
  const temporary = join(folderIn(dataDir), `${service}.${randomUUID()}.new`);
  await writeFile(temporary, JSON.stringify(reading));
  await rename(temporary, join(folderIn(dataDir), `${service}.json`));
}

/** Makes the present time the trusted one for each service that has run here, and names those. */
export async function acceptWallClock(dataDir: string): Promise<string[]> {
  const files = await readdir(folderIn(dataDir)).catch(() => []);
  const services = files.filter((it) => it.endsWith(".json")).map((it) => basename(it, ".json"));
  for (const service of services) await storeReading(dataDir, service, await readClocks());
  return services;
}
