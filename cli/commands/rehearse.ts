import type { Command } from "commander";
import { z } from "zod";
import type { Config } from "../../contracts/config/config.ts";
import { duration, httpUrl } from "../../contracts/config/values.ts";
import type { Paths } from "../../lab/crowd/site.ts";
import { loadConfig } from "../../service/config/load.ts";
import { firstPath } from "../first-path.ts";
import { configCommand, type ConfigOptions, parsedBy, positive, whole, print } from "../program.ts";
import { stopSignal } from "../signals.ts";

interface RehearseOptions extends ConfigOptions {
  url: string;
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

/** The first route of each class, unless an option names another path. */
function choosePaths(config: Config, options: RehearseOptions): Paths {
  const page = options.page ?? firstPath(config, "browse") ?? "/";
  return {
    page,
    checkout: options.checkout ?? firstPath(config, "checkout") ?? page,
    core: options.core ?? firstPath(config, "core") ?? "/",
  };
}

async function rehearse(options: RehearseOptions): Promise<void> {
  const { config } = await loadConfig(options);
  const { playCrowd } = await import("../../lab/crowd/crowd.ts");
  const { brokenPromises, describeProgress, describeSummary } =
    await import("../../lab/crowd/report.ts");
  const hasCore = options.core !== undefined || config.routes.some((it) => it.class === "core");

  const summary = await playCrowd({
    url: options.url,
    paths: choosePaths(config, options),
    seed: options.seed,
    phases: [{ seconds: options.duration / 1000, visitorsPerSecond: options.rate }],
    corePerSecond: hasCore ? options.coreRate : 0,
    pages: options.pages,
    visitMs: options.visit,
    drainSeconds: options.drain / 1000,
    onSecond: (progress) => console.error(describeProgress(progress)),
    signal: stopSignal(),
  });
  print(options, summary, () => describeSummary(summary));

  const broken = brokenPromises(summary);
  for (const promise of broken) console.error(promise);
  if (broken.length > 0) process.exitCode = 1;
}

export function rehearseCommand(): Command {
  const time = parsedBy(duration);
  const rate = parsedBy(z.coerce.number().nonnegative());
  return configCommand("rehearse", "play a crowd against a site of yours")
    .requiredOption("--url <url>", "the edge to send the crowd to", parsedBy(httpUrl))
    .option("--rate <visitors>", "arrivals a second", parsedBy(positive), 50)
    .option("--duration <time>", "how long they keep arriving", time, 30_000)
    .option("--core-rate <payments>", "ordinary payments a second, throughout", rate, 5)
    .option("--visit <time>", "from a visitor's first page to their checkout", time, 20_000)
    .option("--pages <count>", "pages seen before the checkout", parsedBy(whole), 4)
    .option("--drain <time>", "how long the last visitors get to finish", time, 180_000)
    .option("--seed <number>", "the same seed plays the same crowd", parsedBy(whole), 1)
    .option("--page <path>", "what visitors GET (default: the first browse route)")
    .option("--checkout <path>", "where they POST a purchase (default: the first checkout route)")
    .option("--core <path>", "where ordinary payments are POSTed (default: the first core route)")
    .option("--json", "print the summary as JSON")
    .action(rehearse);
}
