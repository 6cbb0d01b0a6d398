// A desk is backed up, pays a JPY 20,000 sale on the next night, and is restored.
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { reconcilePaths, takeRunLock } from "../../reconcile/index.ts";
import { after, DAY, reconcileFixture, sale } from "../../reconcile/testing/fixture.ts";
import { commandsIn } from "./installation.ts";

async function backedUpOffice(section = {}, firstSales = [sale("first", 1000)]) {
  const fixture = reconcileFixture(section);
  fixture.write("surgegate.yaml", JSON.stringify(fixture.input));
  const sent = join(fixture.folder, "sent");
  const payoutFolder = section.payouts?.folder
    ? join(fixture.folder, section.payouts.folder)
    : fixture.payoutFolder;
  const published = () =>
    (existsSync(payoutFolder) ? readdirSync(payoutFolder) : []).filter((name) =>
      name.startsWith("payout-"),
    );
  const site = {
    ...fixture,
    ...commandsIn(fixture.folder, fixture.dataDir),
    sent,
    /** Both sides agree on these sales of a day. */
    arrive(days, sales) {
      const dated = sales.map((it) => ({ ...it, paidAt: `${after(days)} 12:00:00` }));
      fixture.platform(dated);
      for (const [merchant, own] of Map.groupBy(dated, (it) => it.merchantId))
        fixture.journal(own, undefined, merchant);
    },
    /** Moves the payout files away, as their collector does. */
    collect() {
      mkdirSync(sent, { recursive: true });
      for (const name of published()) {
        expect(existsSync(join(sent, name)), name).toBe(false);
        renameSync(join(payoutFolder, name), join(sent, name));
      }
    },
    /** Every transfer ever published, as `merchant amount`. */
    transfers() {
      site.collect();
      return readdirSync(sent)
        .filter((name) => name.endsWith(".transfers.csv"))
        .flatMap((name) => readFileSync(join(sent, name), "utf8").trim().split("\n").slice(1))
        .map((line) => line.split(","))
        .map(([, merchant, , amount]) => `${merchant} ${amount}`);
    },
    loseDataFolder: () => rmSync(fixture.dataDir, { recursive: true }),
  };
  site.arrive(0, firstSales);
  await fixture.run();
  await site.backUp();
  site.collect();
  return site;
}

async function withGap(section?) {
  const site = await backedUpOffice(section);
  site.arrive(1, [sale("large", 20_000)]);
  await site.run(after(1));
  site.arrive(2, [sale("next", 500)]);
  return site;
}

const EACH_ONCE = ["shop 1000", "shop 20000", "shop 500"];

describe("with the payouts folder still there", () => {
  it("accounts for the gap by itself, and pays only the new sale", async () => {
    const site = await withGap();
    const { folder } = await site.restore();
    expect(readdirSync(join(folder, "uncollected-payouts"))).toHaveLength(2);
    expect((await site.gaps()).isOpen).toBe(false);
    expect((await site.run(after(2))).id).toBe(4);
    expect(site.transfers()).toEqual(EACH_ONCE);
  });

  it("names the files that were collected, and pays nothing until it has them", async () => {
    const site = await withGap({ lake: { folder: "lake" }, payouts: { folder: "to-bank" } });
    site.collect();
    site.loseDataFolder();
    await site.restore();
    const missing = `payout-${after(1)}-SG000002.sales.csv`;
    await expect(site.run(after(2))).rejects.toThrow(missing);
    await expect(site.run(after(2), { dryRun: true })).rejects.toThrow(missing);
    expect(await site.closeGap({ nothingLost: true })).toContain(missing);
    expect(await site.closeGap({ paidThrough: DAY })).toContain(`a lost run paid for ${after(1)}`);

    expect(await site.closeGap({ payouts: [site.sent] })).toBe("");
    await site.run(after(2));
    expect(site.transfers()).toEqual(EACH_ONCE);
  });

  it("keeps what was dismissed, paid or reversed in the gap, though late journals now match", async () => {
    const site = await backedUpOffice();
    const on = (id, amount) =>
      sale(id, amount, { paidAt: `${after(1)} 12:00:00`, status: "completed" });
    site.platform([on("by-hand", 1200), on("odd", 3000), on("dropped", 700)]);
    site.journal([{ ...on("by-hand", 1200), status: "failed" }, on("odd", 2700)], after(1));
    expect(await site.run(after(1))).toMatchObject({ reversals: { count: 1 }, cases: { open: 2 } });
    await site.resolve("by-hand", "dismiss");
    await site.resolve("odd", "pay", 2700);
    await site.run(after(1));
    site.journal([on("by-hand", 1200), on("dropped", 700)]);

    await site.restore();
    await site.run(after(1));
    expect(site.transfers()).toEqual(["shop 1000", "shop 2700"]);
    expect((await site.open()).toSorted()).toEqual(["late_match by-hand", "late_match dropped"]);
    expect((await site.cases()).find((it) => it.subject === "by-hand")).toMatchObject({
      needsOverride: true,
      history: [{ actor: "kei", decision: "dismiss" }],
    });
  });

  it("treats a data folder that was copied back as a restore", async () => {
    const site = await backedUpOffice({ payouts: { folder: "to-bank" } });
    cpSync(site.dataDir, join(site.folder, "copy"), { recursive: true });
    site.arrive(1, [sale("large", 20_000)]);
    await site.run(after(1));
    site.collect();
    site.loseDataFolder();
    cpSync(join(site.folder, "copy"), site.dataDir, { recursive: true });
    await expect(site.run(after(1))).rejects.toThrow("the desk was restored");
    expect((await site.gaps()).payouts.restores).toMatchObject([{ cause: "copied_file" }]);
  });
});

describe("with the whole data folder gone", () => {
  async function restoredOnEmptyFolder(site) {
    site.collect();
    site.loseDataFolder();
    await site.restore();
    await expect(site.run(after(2))).rejects.toThrow("cannot show which runs came after");
  }

  it("takes refunds, fees, debts, odd ids and cents from the later payout files", async () => {
    const bar = { merchantId: "bar" };
    const site = await backedUpOffice({ payouts: { fee: "10%" } }, [sale("old", -1000, bar)]);
    site.arrive(1, [
      sale("large", 20_000),
      sale("large", -2000),
      sale("large", -3000),
      sale("=1+1", 1000),
      sale("usd", "12.50", { currency: "USD" }),
      sale("small", 500, bar),
    ]);
    await site.run(after(1));
    await restoredOnEmptyFolder(site);
    const before = site.transfers();
    expect(before).toEqual(["shop 14400", "shop 11.25"]);

    const transfers = join(site.sent, `payout-${after(1)}-SG000002.transfers.csv`);
    const content = readFileSync(transfers, "utf8");
    rmSync(transfers);
    expect(await site.closeGap({ payouts: [site.sent] })).toContain(
      "SG000002.transfers.csv is missing",
    );
    writeFileSync(transfers, content.replace("14400", "1.44E+04x"));
    expect(await site.closeGap({ payouts: [site.sent] })).toContain(
      "is not a payout file as a run wrote it",
    );
    expect(await site.closeGap({ payouts: [join(site.folder, "pos")] })).toContain(
      "no payout file in",
    );
    writeFileSync(transfers, content);
    expect(await site.closeGap({ payouts: [site.sent] })).toBe("");

    // The bar's debt of 900 had shrunk to 450 in the gap.
    site.arrive(2, [sale("large", -1000), sale("more", 5000), sale("later", 1000, bar)]);
    await site.run(after(2));
    await site.run(after(2));
    expect(site.transfers()).toEqual([...before, "bar 450", "shop 3600"]);
    expect(await site.open()).toEqual([]);
  });

  it("says on a reopened case what a lost run paid, and does not pay that again", async () => {
    const site = await backedUpOffice();
    site.platform([sale("odd", 3000)]);
    site.journal([sale("odd", 2700)]);
    await site.run();
    await site.resolve("odd", "pay", 2700);
    await site.run();
    await restoredOnEmptyFolder(site);
    await site.closeGap({ payouts: [site.sent] });
    await site.run();
    expect((await site.cases())[0].summary).toContain(
      "a run that a restore lost has paid JPY 2,700",
    );
    await site.resolve("odd", "pay", 3000);
    await site.run();
    expect(site.transfers()).toEqual(["shop 1000", "shop 2700", "shop 300"]);
  });

  it("does not pay a sale whose reversal only the books remember", async () => {
    const site = await backedUpOffice();
    site.arrive(1, [sale("dropped", 700)]);
    await restoredOnEmptyFolder(site);
    const reversal = { transactionSn: "dropped", userId: "ann", amount: 700, currency: "JPY" };
    await site.withBooks((books) =>
      books.reversePayment({ ...reversal, reason: "dropped", by: "run 2" }),
    );
    await site.closeGap({ nothingLost: true });
    await site.run(after(1));
    expect([site.transfers(), await site.open()]).toEqual([["shop 1000"], ["late_match dropped"]]);
  });

  it("withholds sales up to a stated day if the files are gone too, and opens a case", async () => {
    const site = await withGap();
    await restoredOnEmptyFolder(site);
    expect(await site.closeGap({})).toContain("--paid-through DAY");
    expect(await site.closeGap({ paidThrough: after(1) })).toBe("");
    await site.run(after(2));
    expect(site.transfers()).toEqual(EACH_ONCE);
    expect(await site.cases()).toMatchObject([
      { class: "withheld_payout", subject: "shop", amount: 20_000 },
    ]);
    const [listed] = site.payoutFiles(".csv");
    expect(readFileSync(join(site.payoutFolder, listed), "utf8")).toContain(
      `large,shop,${after(1)},JPY,20000`,
    );

    await site.resolve("shop", "dismiss");
    await site.run(after(2));
    expect(await site.open()).toEqual([]);
    expect((await site.gaps()).payouts.restores[0].closed.statement).toEqual({
      by: "ops",
      reason: "from the records",
    });
  });
});

it("holds after a declared restore, since a snapshot of the volume cannot be noticed", async () => {
  const site = await backedUpOffice();
  await site.declare();
  await expect(site.run()).rejects.toThrow("the desk was restored");
  expect(await site.closeGap({ nothingLost: true })).toBe("");
  expect((await site.run()).payout.count).toBe(0);
});

it("waits with a backup for a run in progress, and refuses a restore during one", async () => {
  const site = await backedUpOffice();
  const lock = takeRunLock(reconcilePaths(site.dataDir));
  await expect(site.restore()).rejects.toThrow("a run is in progress");
  const { holds } = await site.backUp(() => lock[Symbol.dispose]());
  expect(holds).toEqual(["desk", "lake", "reports", "config"]);
});
