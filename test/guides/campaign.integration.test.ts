// A campaign's life, by its guides: the night, a raise, a backup and a restore.
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { surgegate, whenUp } from "../support/cli.ts";
import { scratchFolder } from "../support/fixtures.ts";
import { callersOf } from "../support/stack.ts";
import { shellBlocks, shellIn } from "./guide.ts";

function newFolder() {
  const folder = scratchFolder();
  onTestFinished(folder.remove);
  return folder.path;
}

async function up(cwd) {
  const running = surgegate(["up", "--json"], { cwd });
  const urls = await whenUp(running);
  const env = { ADMITTER: urls.admitter, SIDECAR: urls.sidecar, SURGEGATE_TOKEN: urls.token };
  return { running, shell: await shellIn(cwd, env), ...callersOf(urls, urls.token) };
}

async function expectToRun(shell, blocks) {
  expect(blocks).not.toEqual([]);
  const { exitCode, all } = await shell(blocks.join("\n"));
  expect(exitCode, all).toBe(0);
  return all;
}

it(
  "runs the night, raises the budget, and restores a backup here and elsewhere",
  { timeout: 400_000 },
  async () => {
    const cwd = newFolder();
    const config = join(cwd, "surgegate.yaml");
    await surgegate(["init"], { cwd });
    const first = await up(cwd);
    const buy = async ({ sidecar }, transactionSn, userId = "u1") => {
      const purchase = { transactionSn, userId, rewardAmount: 100_000 };
      return (await sidecar.post("/v1/campaigns/giveaway/rewards", purchase)).body;
    };
    for (const id of ["t1", "t2"]) {
      await expect
        .poll(() => buy(first, id))
        .toEqual({ outcome: "granted", rewardAmount: 100_000 });
    }
    await expect.poll(async () => (await first.shell("surgegate doctor")).exitCode).toBe(0);

    await expectToRun(first.shell, shellBlocks("guides/campaign-night.md"));
    // The sidecar reports its actions after it has answered.
    const logged = async () => (await first.admitter.get("/v1/actions")).actions;
    await expect
      .poll(async () => (await logged()).map(({ action }) => action).toReversed())
      .toEqual([
        "notice",
        "override",
        "endOverride",
        "pause",
        "resume",
        "end",
        "resume",
        "pauseCampaign",
        "resumeCampaign",
        "endNotice",
      ]);

    writeFileSync(config, readFileSync(config, "utf8").replace("10_000_000_000", "12_000_000_000"));
    const campaign = ({ sidecar }) => sidecar.get("/v1/campaigns/giveaway");
    await expect.poll(() => campaign(first)).toMatchObject({ budget: 12_000_000_000 });
    const raised = await expectToRun(
      first.shell,
      shellBlocks("guides/campaigns.md", "Raise a budget"),
    );
    expect(raised).toContain("JPY 12,000,000,000");

    await expectToRun(first.shell, shellBlocks("guides/backup.md", "Back up"));
    await expect.poll(() => buy(first, "in-gap", "u2")).toMatchObject({ rewardAmount: 100_000 });
    first.running.kill("SIGTERM");
    await first.running;

    // In the same folder, the stack's Redis accounts for the gap.
    await expectToRun(first.shell, shellBlocks("guides/backup.md", "Restore"));
    const second = await up(cwd);
    await expect.poll(() => campaign(second)).toMatchObject({ granted: 300_000, stranded: 0 });
    second.running.kill("SIGTERM");
    await second.running;

    // On another machine, with nothing but the file, it takes a statement.
    const elsewhere = newFolder();
    copyFileSync(join(cwd, "backup.tar.gz"), join(elsewhere, "backup.tar.gz"));
    await expectToRun(await shellIn(elsewhere), shellBlocks("guides/backup.md", "Restore"));
    const third = await up(elsewhere);
    expect((await buy(third, "t3")).outcome).toBe("pending");
    await expectToRun(third.shell, shellBlocks("guides/backup.md", "Account for the gap"));
    await expect.poll(() => buy(third, "t1")).toMatchObject({ rewardAmount: 100_000 });
    // The cap of 250,000 a user has been kept too.
    await expect.poll(() => buy(third, "t3")).toMatchObject({ rewardAmount: 50_000 });
    await expect
      .poll(() => third.ledger.get("/v1/wallets/u1"))
      .toMatchObject({ JPY: { accrued: 250_000 } });
    expect((await campaign(third)).stranded).toBeGreaterThanOrEqual(60_000);
  },
);
