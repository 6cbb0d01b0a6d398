// Stores the lake in a local folder, and encrypts each file.
import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { glob, link, mkdir, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { flushToDisk } from "../flush-to-disk.ts";
import type { Lake } from "./lake.ts";
import { decryptWithAnyKey, encryptFile } from "./encrypted-file.ts";

const ENDING = ".enc";

export class FolderLake implements Lake {
  readonly location: string;
  readonly #secrets: readonly [string, ...string[]];

  /** The first secret encrypts new files. Each secret is tried in turn to decrypt one. */
  constructor(folder: string, secrets: readonly [string, ...string[]]) {
    this.location = folder;
    this.#secrets = secrets;
  }

  #pathOf(name: string): string {
    return join(this.location, name + ENDING);
  }

  async #write(name: string, file: string, moveIntoPlace: typeof rename): Promise<void> {
    const path = this.#pathOf(name);
    const draft = `${path}.${randomUUID()}.tmp`;
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    try {
      await encryptFile(file, draft, { secret: this.#secrets[0], name });
      await moveIntoPlace(draft, path);
    } finally {
      await rm(draft, { force: true });
    }
    await flushToDisk(dirname(path));
    await flushToDisk(dirname(dirname(path)));
  }

  async put(name: string, file: string): Promise<boolean> {
    try {
      // Unlike a rename, a link never replaces a file.
      await this.#write(name, file, link);
      return true;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "EEXIST") return false;
      throw error;
    }
  }

  async get(name: string, file: string): Promise<boolean> {
    const path = this.#pathOf(name);
    if (!existsSync(path)) return false;
    await decryptWithAnyKey(path, file, { secrets: this.#secrets, name, shownAs: path });
    return true;
  }

  /**
   * Encrypts every file again with the first secret. Each file is replaced atomically, so this can
   * be stopped and repeated.
   */
  async rekey(scratchFile: string): Promise<number> {
    const paths = await Array.fromAsync(glob(`**/*${ENDING}`, { cwd: this.location }));
    for (const name of paths.map((path) => path.slice(0, -ENDING.length))) {
      if (await this.get(name, scratchFile)) await this.#write(name, scratchFile, rename);
    }
    return paths.length;
  }

  [Symbol.dispose](): void {}
}
