import { writeFile } from "node:fs/promises";
import { type Command, Option } from "commander";
import { z } from "zod";
import { duration, httpUrl } from "../../contracts/config/values.ts";
import { messageOf, SurgegateError } from "../../contracts/errors.ts";
import type { Script } from "../../tools/rehearsal/script/schema.ts";
import { loadConfig } from "../../service/config/load.ts";
import { firstPageRoute } from "../../contracts/config/first-page.ts";
import { configCommand, type ConfigOptions, parsedBy, positive, whole, print } from "../program.ts";
import { stopSignal } from "../../service/stop-signal.ts";

interface RehearseOptions extends ConfigOptions {
  url?: string;
  script?: string;
  saveScript?: string;
  rate: number;
  duration: number;
  coreRate: number;
  visit: number;
  pages: number;
  drain: number;
  seed: number;
  page?: string;
  checkout?: string;
  core?: string;
  json?: boolean;
}

async function loadScript(file: string, url: string): Promise<Script> {
  const { readScriptFile } = await import("../../tools/rehearsal/script/file.ts");
  const { parseScript } = await import("../../tools/rehearsal/script/parse.ts");
  const { parseRecording, scriptOf } = await import("../../tools/rehearsal/har/recording.ts");
  const { format, text } = await readScriptFile(file);
  if (format === "script") return parseScript(file, text, process.env);

  const recording = await parseRecording(file, text, { url, environment: process.env });
  console.error(recording.notes.join("\n"));
  return scriptOf(recording, process.env);
}

async function saveScript(file: string, out: string, options: RehearseOptions): Promise<void> {
  const { readScriptFile } = await import("../../tools/rehearsal/script/file.ts");
  const { parseRecording, scriptText } = await import("../../tools/rehearsal/har/recording.ts");
  const { format, text } = await readScriptFile(file);
  if (format !== "har") throw new SurgegateError("bad_script", `${file} is not a HAR file`);

  const recording = await parseRecording(file, text, {
    url: options.url,
    environment: process.env,
  });
  console.error(recording.notes.join("\n"));
  // The script still holds what was typed into forms, such as a name and an address.
  await writeFile(out, scriptText(recording), { flag: "wx", mode: 0o600 }).catch(
    (cause: unknown) => {
      throw new SurgegateError("cannot_write", `cannot write ${out}: ${messageOf(cause)}`, {
        cause,
      });
    },
  );
  const saved = {
    file: out,
    steps: recording.steps.length,
    variables: [...recording.secrets.keys()],
  };
  print(options, saved, () => `Wrote ${out}. Read it, and then play it with --script ${out}.`);
}

/** The config is needed only to find a page for the built-in visit. */
async function choosePage(options: RehearseOptions): Promise<string> {
  if (options.script !== undefined) return "/";
  return options.page ?? firstPageRoute((await loadConfig(options)).config.routes).path;
}

async function sendLoad(url: string, options: RehearseOptions): Promise<void> {
  const { checkout, core } = options;
  const script = options.script === undefined ? undefined : await loadScript(options.script, url);
  const page = await choosePage(options);
  const { generateLoad } = await import("../../tools/rehearsal/load-generator.ts");
  const report = await import("../../tools/rehearsal/report.ts");
  if (script === undefined && checkout === undefined) {
    console.error(`Visitors only GET ${page}. To have them buy, pass --script or --checkout.`);
  }

  const summary = await generateLoad({
    url,
    script,
    paths: { page, checkout, core },
    seed: options.seed,
    phases: [{ seconds: options.duration / 1000, visitorsPerSecond: options.rate }],
    corePerSecond: options.coreRate,
    pages: options.pages,
    visitMs: options.visit,
    drainSeconds: options.drain / 1000,
    onSecond: (progress) => console.error(report.describeProgress(progress)),
    signal: stopSignal(),
  });
  print(options, summary, () => report.describeSummary(summary));

  const faults = [...report.failedVisits(summary), ...report.brokenPromises(summary)];
  for (const fault of faults) console.error(fault);
  if (faults.length > 0) process.exitCode = 1;
}

function rehearse(options: RehearseOptions, command: Command): Promise<void> {
  const { url, script, saveScript: out } = options;
  if (out !== undefined) {
    if (script === undefined) command.error("error: --save-script needs a HAR file in --script");
    return saveScript(script, out, options);
  }
  if (url === undefined) command.error("error: required option '--url <url>' not specified");
  if (options.core === undefined && command.getOptionValueSource("coreRate") === "cli") {
    console.error("No ordinary payments are sent, since --core names no path for them.");
  }
  return sendLoad(url, options);
}

export function rehearseCommand(): Command {
  const time = parsedBy(duration);
  const rate = parsedBy(z.coerce.number().nonnegative());
  const path = parsedBy(z.string().startsWith("/", { error: 'A path starts with "/".' }));
  const script = new Option("--script <file>", "the visit to play: a script, or a HAR file");
  return configCommand("rehearse", "send simulated visitors to a site of yours")
    .option(
      "--url <url>",
      "the edge to send the visitors to; no other host gets load",
      parsedBy(httpUrl),
    )
    .addOption(script.conflicts(["page", "pages", "visit", "checkout"]))
    .option("--save-script <file>", "write the HAR file as a script to edit, and send nothing")
    .option("--rate <visitors>", "arrivals a second", parsedBy(positive), 50)
    .option("--duration <time>", "how long they keep arriving", time, 30_000)
    .option("--drain <time>", "how long the last visitors get to finish", time, 180_000)
    .option("--seed <number>", "the same seed generates the same visitors", parsedBy(whole), 1)
    .option("--page <path>", "what visitors GET (default: the first browse route)", path)
    .option("--pages <count>", "how often they GET it", parsedBy(whole), 4)
    .option("--visit <time>", "from a visitor's first page to their checkout", time, 20_000)
    .option("--checkout <path>", "where they POST a purchase (default: nowhere)", path)
    .option("--core <path>", "where ordinary payments are POSTed (default: nowhere)", path)
    .option("--core-rate <payments>", "ordinary payments a second, throughout", rate, 5)
    .option("--json", "print the summary as JSON")
    .action(rehearse);
}
