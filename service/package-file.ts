import { fileURLToPath } from "node:url";

/**
 * The path of a file that ships with Surgegate, in a checkout and in an installed package alike.
 *
 * @example readFile(packageFile("lua/grant.lua"), "utf8")
 */
export function packageFile(relativePath: string): string {
  return fileURLToPath(new URL(relativePath, import.meta.resolve("surgegate/package.json")));
}
