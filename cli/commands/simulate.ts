import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { type Command, Option } from "commander";
import { messageOf, SurgegateError } from "../../contracts/errors.ts";
import { type Scenario, type ScenarioName, SCENARIOS } from "../../tools/simulator/scenarios.ts";
import { resized } from "../../tools/simulator/site.ts";
import { alignColumns, formatTable } from "../../service/terminal-table.ts";
import { loadConfig } from "../../service/config/load.ts";
import { configCommand, type ConfigOptions, parsedBy, positive, whole } from "../program.ts";

interface SimulateOptions extends ConfigOptions {
  scenario: ScenarioName | "random";
  seed: number;
  capacity?: number;
  out: string;
  json?: boolean;
}

async function chooseScenario({ scenario, seed, capacity }: SimulateOptions): Promise<Scenario> {
  const { randomSite } = await import("../../tools/simulator/random-site.ts");
  const chosen: Scenario =
    scenario === "random"
      ? { about: "A site drawn at random from the seed", site: randomSite(seed) }
      : SCENARIOS[scenario];
  if (capacity === undefined) return chosen;
  const factor = capacity / chosen.site.capacity;
  const about = `${chosen.about}; all of it scaled by ${Number(factor.toPrecision(2))}`;
  return { ...chosen, about, site: resized(chosen.site, factor) };
}

async function simulateAction(options: SimulateOptions, command: Command): Promise<void> {
  const namesFile =
    command.getOptionValueSource("config") === "cli" || options.overlay !== undefined;
  const hasConfig = namesFile || existsSync(options.config);
  const config = hasConfig ? (await loadConfig(options)).config : undefined;
  const { simulate } = await import("../../tools/simulator/simulate.ts");
  const { page } = await import("../../tools/simulator/report/page.ts");
  const { comparison } = await import("../../tools/simulator/report/figures.ts");

  const { scenario, seed, out } = options;
  const simulation = simulate(await chooseScenario(options), seed, config);
  await writeFile(out, await page(scenario, simulation)).catch((cause: unknown) => {
    throw new SurgegateError("cannot_write", `cannot write ${out}: ${messageOf(cause)}`, { cause });
  });

  const { about, notes, law, fixed } = simulation;
  if (options.json) {
    const fixedRate = { admitPerSecond: fixed.rate, ...fixed.score };
    console.log(JSON.stringify({ scenario, seed, file: out, notes, law: law.score, fixedRate }));
    return;
  }
  const settings = hasConfig
    ? `the settings of ${options.config}`
    : `default settings, as there is no ${options.config} here`;
  console.log([`${about}, with ${settings}.`, ...notes].join("\n"));
  console.log(`\n${formatTable(comparison(simulation))}\n\nCharts: ${out}`);
}

function scenarioHelp(): string {
  const rows = Object.entries(SCENARIOS).map(([name, { about }]) => [name, about]);
  const lines = alignColumns(rows, "  ");
  return `\nIn a folder with no surgegate.yaml, the default settings are used.\n\nScenarios:\n${lines.join("\n")}`;
}

export function simulateCommand(): Command {
  const scenario = new Option("--scenario <name>", "the site to model")
    .choices([...Object.keys(SCENARIOS), "random"])
    .default("giveaway");
  const capacity = parsedBy(positive.min(10).max(10_000_000));
  return configCommand("simulate", "run the control law against a model of a site, and chart it")
    .addOption(scenario)
    .option("--capacity <pages>", "pages a second that saturate the backend", capacity)
    .option("--seed <number>", "the same seed gives the same run", parsedBy(whole), 1)
    .option("-o, --out <file>", "the HTML file to write", "simulation.html")
    .option("--json", "print the figures as JSON")
    .addHelpText("after", scenarioHelp())
    .action(simulateAction);
}
