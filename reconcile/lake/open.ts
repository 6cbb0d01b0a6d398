import { existsSync } from "node:fs";
import { copyFile, mkdir } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import type { ReconcileConfig } from "../../contracts/config/reconcile.ts";
import type { Secrets } from "../../service/secrets.ts";
import { FolderLake } from "./folder.ts";
import type { Lake } from "./lake.ts";

export async function openLake(
  { lake }: ReconcileConfig,
  directory: string,
  defaultFolder: string,
  secrets: Secrets,
): Promise<Lake> {
  if (lake.s3 !== undefined) {
    const { S3Lake } = await import("./s3.ts");
    return new S3Lake(lake.s3, secrets);
  }
  const folder = lake.folder === undefined ? defaultFolder : resolve(directory, lake.folder);
  return new FolderLake(folder, secrets.keys("SURGEGATE_LAKE_KEY"));
}

/** Wraps the lake for a dry run: it reads the real lake, and writes only to a scratch folder. */
export function withoutWriting(lake: Lake, scratch: string): Lake {
  return {
    location: lake.location,
    put: async (name, file) => {
      await mkdir(dirname(join(scratch, name)), { recursive: true });
      await copyFile(file, join(scratch, name));
      return true;
    },
    get: async (name, file) => {
      if (!existsSync(join(scratch, name))) return lake.get(name, file);
      await copyFile(join(scratch, name), file);
      return true;
    },
    [Symbol.dispose]: () => lake[Symbol.dispose](),
  };
}
