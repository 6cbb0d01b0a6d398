import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { packageFile } from "../../service/package-file.ts";

const PACKAGE_FOLDER = /^.*node_modules\/(@[^/]+\/)?[^/]+/;
const LICENCE_FILE = /^(licen[cs]e|copying|notice)/i;

async function licenceOf(folder: string): Promise<string> {
  const read = (file: string): Promise<string> => readFile(join(folder, file), "utf8");
  const manifest = JSON.parse(await read("package.json")) as Record<string, string>;
  const files = (await readdir(folder)).filter((file) => LICENCE_FILE.test(file));
  const texts = await Promise.all(files.map(read));
  const title = `## ${manifest.name}@${manifest.version} (${manifest.license})`;
  return [title, ...texts].join("\n\n");
}

/** The name, version and licence of each npm package that one of these bundled files came from. */
export async function licencesOf(bundledFiles: string[]): Promise<string> {
  const folders = new Set(bundledFiles.flatMap((file) => PACKAGE_FOLDER.exec(file)?.[0] ?? []));
  const licences = await Promise.all([...folders].toSorted().map(packageFile).map(licenceOf));
  return licences.join("\n\n");
}
