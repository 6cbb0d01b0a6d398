// A backup is a gzipped tar file that begins with its manifest. Gzip's checksum covers all of it.
import { randomUUID } from "node:crypto";
import { createReadStream, createWriteStream } from "node:fs";
import { mkdir, open, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { createGunzip, createGzip } from "node:zlib";
import { extract, pack, type Pack } from "tar-stream";
import { z } from "zod";
import { messageOf, SurgegateError } from "../../contracts/errors.ts";
import { flushToDisk } from "../../reconcile/index.ts";
import { BACKUP_FORMAT, type Manifest, MANIFEST_ENTRY, manifestSchema } from "./manifest.ts";

const PRIVATE_FILE = 0o600;
const MAX_MANIFEST_BYTES = 256 * 1024 * 1024;

/** Maps each entry's name to the file that holds its content. */
export type Contents = Map<string, string>;

// tar-stream's streams work with Node's, but are declared with another package's types.
const asWritable = (stream: unknown): NodeJS.WritableStream => stream as NodeJS.WritableStream;
const asReadable = (stream: unknown): NodeJS.ReadableStream => stream as NodeJS.ReadableStream;

async function addEntries(tar: Pack, manifest: Manifest, contents: Contents): Promise<void> {
  tar.entry({ name: MANIFEST_ENTRY, mode: PRIVATE_FILE }, JSON.stringify(manifest, null, 2));
  for (const [name, path] of contents) {
    await using file = await open(path);
    const { size, mtime } = await file.stat();
    // A log may grow while it is read, so only the bytes that were measured are taken.
    const bytes = size === 0 ? Readable.from([]) : file.createReadStream({ end: size - 1 });
    await pipeline(bytes, asWritable(tar.entry({ name, size, mtime, mode: PRIVATE_FILE })));
  }
  tar.finalize();
}

/** Writes the archive atomically, readable only by its owner. */
export async function writeArchive(
  file: string,
  manifest: Manifest,
  contents: Contents,
  signal: AbortSignal,
): Promise<void> {
  const temporary = `${file}.${randomUUID()}.tmp`;
  try {
    const tar = pack();
    const output = createWriteStream(temporary, { flags: "wx", mode: PRIVATE_FILE, flush: true });
    const adding = addEntries(tar, manifest, contents).catch((error: Error) => tar.destroy(error));
    await Promise.all([
      pipeline(asReadable(tar), createGzip({ level: 1 }), output, { signal }),
      adding,
    ]);
    await rename(temporary, file);
    await flushToDisk(dirname(file));
  } finally {
    await rm(temporary, { force: true });
  }
}

function parseManifest(file: string, json: string): Manifest {
  const written: unknown = JSON.parse(json);
  if (z.object({ format: z.int() }).parse(written).format > BACKUP_FORMAT) {
    throw new SurgegateError("newer_format", `${file} was written by a newer Surgegate; upgrade`);
  }
  return manifestSchema.parse(written);
}

async function saveEntry(bytes: NodeJS.ReadableStream, path: string): Promise<void> {
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  await pipeline(bytes, createWriteStream(path, { flags: "wx", mode: PRIVATE_FILE, flush: true }));
}

/** Checks the whole archive. With `folder`, it also extracts the entries there. */
export async function readArchive(file: string, folder?: string): Promise<Manifest> {
  const tar = extract();
  // A failure here also ends the loop below, with the same error.
  const unpacked = pipeline(createReadStream(file), createGunzip(), asWritable(tar));
  unpacked.catch(() => {});
  let manifest: Manifest | undefined;
  let missing = new Set<string>();
  try {
    for await (const entry of tar) {
      const { name, type, size } = entry.header;
      if (manifest === undefined) {
        if (name !== MANIFEST_ENTRY || size > MAX_MANIFEST_BYTES) break;
        manifest = parseManifest(file, await text(asReadable(entry)));
        missing = new Set(manifest.entries);
      } else if (type !== "file" || !missing.delete(name)) {
        throw new Error(`its manifest does not list ${JSON.stringify(name)}`);
      } else if (folder === undefined) {
        entry.resume();
      } else {
        await saveEntry(asReadable(entry), join(folder, name));
      }
    }
    if (manifest === undefined) throw new Error(`it does not begin with ${MANIFEST_ENTRY}`);
    await unpacked;
    if (missing.size > 0) throw new Error(`it lacks ${[...missing][0]}`);
    return manifest;
  } catch (cause) {
    if (cause instanceof SurgegateError) throw cause;
    const isSystemError = (cause as NodeJS.ErrnoException).syscall !== undefined;
    const what = manifest === undefined ? 'is not a backup by "surgegate backup"' : "is damaged";
    const message = `${file} ${isSystemError ? "cannot be restored" : what}: ${messageOf(cause)}. Nothing was changed.`;
    throw new SurgegateError("bad_backup", message, { cause });
  }
}
