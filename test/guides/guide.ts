// Runs the commands of a page in docs/ as they are written.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { execa } from "execa";
import { findEnvoy } from "../../tools/programs/envoy.ts";
import { packageFile } from "../../service/package-file.ts";

/** The page's blocks in one language, or those under one of its headings. */
export function codeBlocks(language, page, heading?) {
  const text = readFileSync(packageFile(`docs/${page}`), "utf8");
  const section = heading ? text.split(/^## /m).find((it) => it.startsWith(heading)) : text;
  return [...section.matchAll(/^( *)```(\w+)\n([^]*?)^\1```/gm)]
    .filter((match) => match[2] === language)
    .map(([, indent, , block]) => block.replaceAll(new RegExp(`^${indent}`, "gm"), ""));
}

export const shellBlocks = (page, heading?) => codeBlocks("sh", page, heading);

/** A shell in this folder, with `surgegate` and `envoy` on its PATH. It stops at the first error. */
export async function shellIn(cwd, env = {}) {
  const bin = join(cwd, ".bin");
  const programs = {
    surgegate: `"${process.execPath}" "${packageFile("bin/surgegate.js")}"`,
    // Other tests' Envoys run beside this one.
    envoy: `"${await findEnvoy()}" --disable-hot-restart --concurrency 2`,
  };
  mkdirSync(bin, { recursive: true });
  for (const [name, command] of Object.entries(programs)) {
    writeFileSync(join(bin, name), `#!/bin/sh\nexec ${command} "$@"\n`, { mode: 0o755 });
  }
  const PATH = [bin, dirname(process.execPath), process.env.PATH].join(delimiter);
  return (script) =>
    execa("bash", ["-e", "-c", script], { cwd, env: { ...env, PATH }, reject: false, all: true });
}

/** The first `yaml` block under one of the page's headings. */
export function yamlBlock(page, heading) {
  const sections = readFileSync(packageFile(`docs/${page}`), "utf8").split(/^## /m);
  return /^```yaml\n([^]*?)^```/m.exec(sections.find((it) => it.startsWith(`${heading}\n`)))[1];
}
