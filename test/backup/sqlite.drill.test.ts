// A data folder is backed up, lost and restored, with nothing but the commands that an operator has.
import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { after, DAY, reconcileFixture, sale } from "../../reconcile/testing/fixture.ts";
import { surgegate } from "../support/cli.ts";
import { startInstallation } from "./installation.ts";

it("does not pay a JPY 20,000 sale again", { timeout: 400_000 }, async () => {
  const fixture = reconcileFixture();
  fixture.write("surgegate.yaml", JSON.stringify(fixture.input));
  const options = { cwd: fixture.folder, env: fixture.environment, all: true };
  const run = (...args) => surgegate([...args, "--data", "data"], options);
  const expectToRun = async (...args) => {
    const { exitCode, all } = await run(...args);
    expect(exitCode, all).toBe(0);
    return all;
  };
  const arrive = (day, id, amount) => {
    const rows = [sale(id, amount, { paidAt: `${day} 12:00:00` })];
    fixture.platform(rows);
    fixture.journal(rows);
  };

  arrive(DAY, "first", 1000);
  await fixture.run();
  await expectToRun("backup", "backup.tar.gz");
  arrive(after(1), "large", 20_000);
  await fixture.run(after(1));
  cpSync(fixture.payoutFolder, join(fixture.folder, "sent"), { recursive: true });
  rmSync(fixture.dataDir, { recursive: true });
  fixture.remove("surgegate.yaml");

  expect(await expectToRun("restore", "backup.tar.gz")).toMatch(/SURGEGATE_LAKE_KEY +is set here/);
  arrive(after(2), "next", 500);
  await expect(fixture.run(after(2))).rejects.toThrow("nothing is paid out until");
  expect(fixture.paid()).toEqual([]);
  await expectToRun("gap", "close", "--payouts", "sent", "--reason", "the collector's copies");
  await fixture.run(after(2));
  expect(fixture.paid()).toEqual(["next 500"]);
});

it.each(["Redis", "the events"])(
  "books a gap of many pages again from %s",
  { timeout: 400_000 },
  async (source) => {
    const site = await startInstallation({
      budget: 100_000_000,
      maxUnbooked: 1_000_000,
      creditAfter: "30d",
    });
    await site.backUp();
    const buy = (number) =>
      site.reward({ transactionSn: `t${number}`, userId: `u${number % 1500}`, amount: 1000 });
    for (let first = 0; first < 4500; first += 50) {
      await Promise.all(Array.from({ length: 50 }, (_, index) => buy(first + index)));
    }
    await site.booked();
    const events = site.write("events.jsonl", JSON.stringify(await site.events()));
    await site.stop();
    await site.restore();
    if (source === "the events") {
      await site.redis.flushall();
      await site.closeGap({ events });
    }
    await site.start();
    await site.closed();
    expect((await buy(0)).rewardAmount).toBe(200);
    expect((await site.status()).granted).toBe(900_000);
    expect(await site.wallet("u7")).toEqual({ accrued: 600, credited: 0 });
    expect(await site.verify()).toEqual([]);
  },
);
