import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "../support/fixtures.ts";

const FOLDER = join(import.meta.dirname, "releases");

/** It seals the fixtures' lakes and nothing else. */
export const LAKE_KEY = "lake-key-of-the-format-fixtures-0123456789";

export const RELEASES = readdirSync(FOLDER);

/** A scratch copy of what a release stored, since opening it may migrate it. */
export function copyOfRelease(release) {
  const folder = scratchFolder();
  cpSync(join(FOLDER, release), folder.path, { recursive: true });
  const at = (name) => join(folder.path, name);
  return { ...folder, at, dataDir: at("data") };
}
