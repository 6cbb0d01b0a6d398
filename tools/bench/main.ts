// `npm run bench [PART[/NAME]...]` runs each tools/bench/PART/NAME.ts in a process of its own.
// What benchmarks share lives in harness/, or in a subfolder of their part.
import { globSync } from "node:fs";
import { join } from "node:path";
import { execaNode } from "execa";

const all = globSync("*/*.ts", { cwd: import.meta.dirname, exclude: ["harness/*"] })
  .map((file) => file.slice(0, -".ts".length))
  .toSorted();
const asked = process.argv.slice(2);
const isAsked = (name: string): boolean => asked.some((it) => `${name}/`.startsWith(`${it}/`));
const chosen = asked.length === 0 ? all : all.filter(isAsked);

if (chosen.length === 0) {
  console.error(`No such benchmark. There are:\n${all.join("\n")}`);
  process.exitCode = 2;
}
for (const name of chosen) {
  console.log(`\n# ${name}`);
  const file = join(import.meta.dirname, `${name}.ts`);
  const { failed } = await execaNode(file, { stdio: "inherit", ipc: false, reject: false });
  if (failed) process.exitCode = 1;
}
