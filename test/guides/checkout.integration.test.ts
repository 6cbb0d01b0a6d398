// Runs the checkout guide's samples, in each language, against a real sidecar, Redis and ledger.
import { writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { execa } from "execa";
import { afterAll, beforeAll, expect, it, vi } from "vitest";
import { packageFile } from "../../service/package-file.ts";
import { pythonWithClientGenerator } from "../../tools/programs/python-client/install.ts";
import { startBudget } from "../support/budget.ts";
import { scratchFolder, tokens } from "../support/fixtures.ts";
import { codeBlocks } from "./guide.ts";

const COMMANDS = { ts: "node", sh: "bash", python: "python" };
// Each attempt starts a process, which is slow on a busy machine.
const PATIENTLY = { timeout: 240_000 };
vi.setConfig({ testTimeout: 600_000 });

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

/** The samples under these headings as one program, with the test's sidecar and campaign. */
function programOf(language, headings, campaign) {
  const blocks = headings.flatMap((it) => codeBlocks(language, "guides/checkout.md", it));
  expect(blocks).toHaveLength(headings.length);
  return (
    blocks
      .join("\n")
      .replaceAll("http://127.0.0.1:8081", budget.sidecar.url)
      .replaceAll("giveaway", campaign.name)
      .replace("surgegate/client", packageFile("client/index.ts"))
      // On a busy machine, a new process can need more than 250 ms for its first call every time.
      .replace(", token });", ", token, deadlineMs: 60_000 });")
      .replace("timeout=0.25", "timeout=60")
  );
}

async function run(language, program) {
  const file = join(folder.path, `sample.${language === "ts" ? "mts" : language}`);
  writeFileSync(file, program);
  return (await execa(COMMANDS[language], [file], { cwd: folder.path, env, all: true })).all;
}

/**
 * An answer may be pending, and a sample that is run again is a replay. A refund that overtook a
 * pending reward would take back nothing, so the reward is settled first.
 */
async function expectOutput(language, rewardOnly, whole, output) {
  await expect.poll(() => run(language, rewardOnly), PATIENTLY).toContain("granted");
  await expect.poll(() => run(language, whole), PATIENTLY).toBe(output);
}

it.each([
  ["ts", "granted 500\nrefunded 100"],
  ["python", "granted 500\nrefunded 100"],
  ["sh", '{"outcome":"granted","rewardAmount":500}{"outcome":"refunded","rewardAmount":100}'],
])("gets a reward and a refund in %s", async (language, output) => {
  const campaign = await budget.campaign();
  const rewardOnly = programOf(language, ["Ask for a reward"], campaign);
  const whole = programOf(language, ["Ask for a reward", "Refunds"], campaign);
  await expectOutput(language, rewardOnly, whole, output);
  expect(await campaign.status()).toMatchObject({ granted: 400 });
});

it("gets a reward and a refund with a client generated from the sidecar's file", async () => {
  const campaign = await budget.campaign();
  const generating = await run("sh", programOf("sh", ["Generate a client"], campaign));
  // The generator only warns when it has to leave out an operation or a schema.
  expect(generating).not.toMatch(/warning|error|skipping/i);

  const whole = programOf("python", ["Generate a client"], campaign);
  const [rewardOnly] = whole.split("\nrefund = ");
  const output = [
    "{'outcome': 'granted', 'rewardAmount': 500}",
    "{'outcome': 'refunded', 'rewardAmount': 500}",
  ];
  await expectOutput("python", rewardOnly, whole, output.join("\n"));
  expect(await campaign.status()).toMatchObject({ granted: 0 });
});
