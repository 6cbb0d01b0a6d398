import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Command } from "commander";
import { messageOf, SurgegateError } from "../../contracts/errors.ts";
import { loadConfig } from "../../service/config/load.ts";
import { configCommand, type ConfigOptions, print } from "../program.ts";

interface RenderOptions extends ConfigOptions {
  out: string;
  json?: boolean;
}

async function render(options: RenderOptions): Promise<void> {
  const loaded = await loadConfig(options);
  const { renderFiles } = await import("../../render/files.ts");
  const rendered = await renderFiles(loaded);
  const files = rendered.map(([name, contents]) => ({ path: join(options.out, name), contents }));

  for (const { path, contents } of files) {
    try {
      await mkdir(dirname(path), { recursive: true });
      await writeFile(path, contents);
    } catch (cause) {
      throw new SurgegateError("cannot_write", `${path} was not written: ${messageOf(cause)}`);
    }
  }
  const paths = files.map(({ path }) => path);
  print(options, { files: paths }, () => paths.join("\n"));
}

export function renderCommand(): Command {
  return configCommand("render", "write the Worker, and the filter with its config for Envoy")
    .option("-o, --out <folder>", "where to write them", "rendered")
    .option("--json", "print the list of files as JSON")
    .action(render);
}
