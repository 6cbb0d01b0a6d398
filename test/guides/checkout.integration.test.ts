// Runs the checkout guide's samples, in each language, against a real sidecar, Redis and ledger.
import { writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { execa } from "execa";
import { afterAll, beforeAll, expect, it } from "vitest";
import { packageFile } from "../../service/package-file.ts";
import { pythonWithClientGenerator } from "../../tools/programs/python-client/install.ts";
import { startBudget } from "../support/budget.ts";
import { scratchFolder, tokens } from "../support/fixtures.ts";
import { codeBlocks } from "./guide.ts";

const COMMANDS = { ts: "node", sh: "bash", python: "python" };
const folder = scratchFolder();
let budget, env;

beforeAll(async () => {
  const PATH = [await pythonWithClientGenerator(), dirname(process.execPath), process.env.PATH];
  env = { PATH: PATH.join(delimiter), SURGEGATE_TOKEN: tokens.checkout, NO_PROXY: "127.0.0.1" };
  budget = await startBudget();
}, 600_000);
afterAll(async () => {
  await budget.stop();
  folder.remove();
});

/** Runs the samples under these headings as one program, with the test's sidecar and campaign. */
async function run(language, headings, campaign) {
  const blocks = headings.flatMap((it) => codeBlocks(language, "guides/checkout.md", it));
  expect(blocks).toHaveLength(headings.length);
  const program = blocks
    .join("\n")
    .replaceAll("http://127.0.0.1:8081", budget.sidecar.url)
    .replaceAll("giveaway", campaign.name)
    .replace("surgegate/client", packageFile("client/index.ts"));
  const file = join(folder.path, `sample.${language === "ts" ? "mts" : language}`);
  writeFileSync(file, program);
  return (await execa(COMMANDS[language], [file], { cwd: folder.path, env, all: true })).all;
}

// On a busy machine an answer may be pending. The samples are replays, so they are run again.
it.each([
  ["ts", "granted 500\nrefunded 100"],
  ["python", "granted 500\nrefunded 100"],
  ["sh", '{"outcome":"granted","rewardAmount":500}{"outcome":"refunded","rewardAmount":100}'],
])("gets a reward and a refund in %s", async (language, output) => {
  const campaign = await budget.campaign();
  // A refund that overtakes a pending reward would answer 0, so the reward is settled first.
  await expect.poll(() => run(language, ["Ask for a reward"], campaign)).toContain("granted");
  await expect.poll(() => run(language, ["Ask for a reward", "Refunds"], campaign)).toBe(output);
  expect(await campaign.status()).toMatchObject({ granted: 400 });
});

it("gets a reward and a refund with a client generated from the sidecar's file", async () => {
  const campaign = await budget.campaign();
  // The generator only warns when it has to leave out an operation or a schema.
  expect(await run("sh", ["Generate a client"], campaign)).not.toMatch(/warning|error|skipping/i);

  // The refund would void a reward that is still pending, so each attempt gets a new campaign.
  await expect
    .poll(async () => run("python", ["Generate a client"], await budget.campaign()))
    .toBe(
      "{'outcome': 'granted', 'rewardAmount': 500}\n{'outcome': 'refunded', 'rewardAmount': 500}",
    );
}, 300_000);
