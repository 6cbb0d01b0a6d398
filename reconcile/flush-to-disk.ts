import { open } from "node:fs/promises";

/** Waits until a file's content, or a folder's list of names, would survive a power cut. */
export async function flushToDisk(path: string): Promise<void> {
  await using handle = await open(path);
  await handle.sync();
}
