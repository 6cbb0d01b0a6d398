// A campaign of JPY 100,000 is backed up, grants more, and is restored.
import { linkSync, readdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { execa } from "execa";
import { describe, expect, it } from "vitest";
import { PENDING, startInstallation } from "./installation.ts";

const lines = (events) => events.map((event) => JSON.stringify(event)).join("\n");
const rewardEventIds = (events) =>
  events
    .filter(({ type }) => type.startsWith("Reward"))
    .map((it) => it.event_id)
    .toSorted();

/** JPY 10,000 is granted before the backup, and JPY 60,000 in the gap. */
async function withGap(rules?) {
  const site = await startInstallation(rules);
  await site.buy(1);
  await site.booked();
  await site.backUp();
  expect(await site.buy(2, 7)).toBe(60_000);
  return site;
}

async function restoreAndStart(site, { losesRedis = false } = {}) {
  await site.booked();
  const events = await site.events();
  await site.stop();
  if (losesRedis) await site.redis.flushall();
  await site.restore();
  await site.start();
  return events;
}

describe("with a Redis that is still there", () => {
  it("books the gap again by itself, and grants only the rest of the budget", async () => {
    const site = await withGap();
    await site.refund("t1", { refundId: "r1", amount: 25_000 });
    await site.refund("t2", { refundId: "r2" });
    await site.refund("voided", { refundId: "r3" });
    const lostEvents = await restoreAndStart(site);
    await site.closed();

    expect(await site.status()).toMatchObject({ granted: 55_000, stranded: 0 });
    expect(rewardEventIds(await site.events())).toEqual(rewardEventIds(lostEvents));
    expect(await site.wallet("u1")).toEqual({ accrued: 0, credited: 5000 });
    const late = { transactionSn: "voided", userId: "u1", amount: 100 };
    expect((await site.reward(late)).outcome).toBe("voided");
    expect(await site.buy(3, 7)).toBe(50_000);
    expect((await site.status()).granted).toBe(55_000);
    expect(await site.buy(8, 20)).toBe(40_000);
    expect(await site.verify()).toEqual([]);
    expect((await site.gaps()).books.restores).toMatchObject([
      { cause: "restore_command", campaigns: { giveaway: { closed: { by: "redis" } } } },
    ]);
  });

  it("keeps a pause, the caps and a forfeit that came in the gap", async () => {
    const lottery = { oneIn: 4, max: 1000, forfeitOnReturn: true };
    const site = await startInstallation({ lottery, caps: [{ per: "deviceId", max: 9000 }] });
    const buy = (transactionSn, amount, userId = "dan") =>
      site.reward({ transactionSn, userId, amount, identifiers: { deviceId: "phone" } });
    await site.backUp();
    const losers = [];
    while (losers.length === 0 || (await buy(`draw-${losers.length}`, 1000)).rewardAmount < 1000) {
      losers.push(`draw-${losers.length}`);
    }
    for (const id of losers.slice(1)) await site.refund(id, { refundId: "returned" });
    await expect.poll(() => site.wallet("dan")).toEqual({ accrued: 0, credited: 200 });
    await expect.poll(async () => (await site.status()).granted).toBe(200);
    await site.pause();
    const lostEvents = await restoreAndStart(site);
    await site.closed();

    expect(await site.status()).toMatchObject({ status: "paused", granted: 200, stranded: 0 });
    expect(rewardEventIds(await site.events())).toEqual(rewardEventIds(lostEvents));
    await site.resume();
    expect((await buy("large", 100_000, "eve")).rewardAmount).toBeLessThanOrEqual(8800);
    expect(await site.verify()).toEqual([]);
  });

  it("waits for an operator once Redis has dropped answers, and then strands their sum", async () => {
    const site = await withGap({ maxPerUser: 10_000 });
    await site.booked();
    await site.redis.hdel("campaign:answers:{giveaway}", "t2", "t3");
    await restoreAndStart(site);
    await site.held();
    expect(await site.askOnce("new")).toEqual(PENDING);
    expect((await site.cli("gap")).stdout).toContain("dropped the answers behind JPY 20,000");

    expect(await site.closeGap({})).toBe("");
    expect(await site.status()).toMatchObject({ granted: 50_000, stranded: 20_000 });
    const again = { transactionSn: "again", userId: "u2", amount: 500 };
    expect((await site.reward(again)).outcome).toBe("capped");
    expect(await site.buy(8, 20)).toBe(30_000);
    expect(await site.verify()).toEqual([]);
  });

  it("keeps a returned loser owed, though its dropped answer changed no total", async () => {
    const site = await startInstallation({
      lottery: { oneIn: 1e9, max: 5000, tiers: { lucky: 1 } },
    });
    const purchase = { userId: "dan", amount: 1000 };
    await site.backUp();
    await site.reward({ ...purchase, transactionSn: "loser" });
    await site.refund("loser", { refundId: "returned" });
    await site.redis.hdel("campaign:answers:{giveaway}", "loser");
    await restoreAndStart(site);
    await site.held();
    expect(await site.closeGap({})).toBe("");
    const winner = { ...purchase, transactionSn: "winner", tier: "lucky" };
    expect((await site.reward(winner)).rewardAmount).toBe(200);
  });

  it.each([
    ["a void of an unknown id", (site) => site.refund("t2", { refundId: "r" })],
    ["a refusal", (site) => site.reward({ transactionSn: "t2", userId: "u1", amount: 500 })],
    ["a refunded grant", (site) => site.buy(2).then(() => site.refund("t2", { refundId: "r" }))],
  ])(
    "waits for an operator once Redis has dropped %s, which changed no total",
    async (_, decide) => {
      const site = await startInstallation({ maxPerUser: 10_000 });
      await site.buy(1);
      await site.booked();
      await site.backUp();
      await decide(site);
      await site.endRetryWindows(2);
      await restoreAndStart(site);
      await site.held();
      expect(await site.askOnce("t2")).toEqual(PENDING);
      const { needs } = (await site.gaps()).books.restores[0].campaigns.giveaway;
      expect(needs).toContain("has dropped the answers to some requests");
    },
  );

  it("waits for an operator if Redis was reloaded in the gap and has dropped answers since", async () => {
    const site = await startInstallation();
    await site.booked();
    await site.backUp();
    await site.refund("voided", { refundId: "r" });
    await site.redis.flushall();
    await site.status();
    await site.endRetryWindows(2);
    await restoreAndStart(site);
    await site.held();
    expect(await site.askOnce("voided")).toEqual(PENDING);
  });

  it("closes the gap by itself if Redis has dropped only answers from before the backup", async () => {
    const site = await startInstallation();
    await site.buy(1);
    await site.endRetryWindows(1);
    await site.booked();
    await site.backUp();
    await site.refund("t2", { refundId: "r" });
    await site.endRetryWindows(1);
    expect(await site.redis.hget("campaign:state:{giveaway}", "hasForgotten")).toBe("1");
    await restoreAndStart(site);
    await site.closed();
    expect(await site.buy(1, 3)).toBe(20_000);
  });

  it("takes the owners of dropped answers from the events", async () => {
    const site = await withGap();
    await site.booked();
    await site.redis.hdel("campaign:answers:{giveaway}", "t2", "t3");
    const events = await restoreAndStart(site);
    await site.held();
    expect(await site.closeGap({ events: site.write("events.jsonl", lines(events)) })).toBe("");
    expect(await site.status()).toMatchObject({ granted: 70_000, stranded: 0 });
    expect(await site.verify()).toEqual([]);
  });

  it("does not trust one that has restarted, since it may hold an old snapshot", async () => {
    const site = await withGap();
    await site.stop();
    await site.redis.hset("campaign:state:{giveaway}", "replid", "0".repeat(40));
    await site.restore();
    await site.start();
    await site.held();
    expect(await site.closeGap({})).toContain("nothing says what giveaway granted");
    // A figure below what Redis shows is raised to that.
    await site.closeGap({ granted: { giveaway: 1 } });
    expect((await site.status()).remaining).toBeLessThanOrEqual(30_000);
  });
});

describe("with Redis gone too", () => {
  it("grants nothing until a statement, and then does not reach JPY 160,000", async () => {
    const site = await withGap();
    await restoreAndStart(site, { losesRedis: true });
    await site.held();
    expect(await site.askOnce("new")).toEqual(PENDING);
    await site.stop();
    await site.start();
    await site.held();
    expect(await site.askOnce("new")).toEqual(PENDING);

    const refused = await site.cli("gap", "close", "--reason", "trust me");
    expect([refused.exitCode, refused.stderr]).toEqual([
      1,
      expect.stringContaining("--granted giveaway="),
    ]);
    expect(await site.closeGap({ granted: { giveway: 5 } })).toContain('no campaign "giveway"');
    const reason = "sum of the payment rows";
    const stated = await site.cli(
      "gap",
      "close",
      "--granted",
      "giveaway=60_000",
      "--reason",
      reason,
      "--by",
      "kei",
    );
    expect(stated.exitCode, stated.all).toBe(0);

    // The ceiling that was out at the backup, JPY 10,000, is stranded too.
    expect(await site.status()).toMatchObject({ granted: 10_000, stranded: 70_000 });
    expect(await site.buy(8, 20)).toBe(20_000);
    expect(await site.events()).toContainEqual(
      expect.objectContaining({ type: "BudgetStrandedEvent", cause: "restore", reason, by: "kei" }),
    );
    expect(await site.verify()).toEqual([]);
  });

  it("books the gap again from events in any order, and gives each replay its answer", async () => {
    const site = await withGap({ maxPerUserPerMonth: 10_000, timeZone: "Asia/Tokyo" });
    await site.refund("t2", { refundId: "r1", amount: 10_001 });
    const events = await restoreAndStart(site, { losesRedis: true });
    await site.held();
    const closeGap = (text) =>
      site.closeGap({ events: site.write("events.jsonl", text), paused: ["giveaway"] });

    expect(await closeGap(lines(events.toSpliced(5, 1)))).toContain(
      "lacks the event with sequence 6",
    );
    expect(await closeGap(lines(events.slice(0, 1)))).toContain("ends before the backup does");
    expect(await closeGap(`${lines(events)}\n{"type":`)).toContain(
      `events.jsonl:${events.length + 1}`,
    );
    expect(await closeGap(lines([{ ...events[4], event_id: "x" }]))).toContain(
      "another installation's",
    );
    const cut = events.map((event) => ({ ...event, restore_data: event.restore_data?.slice(4) }));
    expect(await closeGap(lines(cut))).toContain("restore_data was changed or cut short");
    expect(await site.wallet("u3")).toEqual({ accrued: 0, credited: 0 });
    expect(
      await closeGap(`\ufeff${lines(events.toReversed())}\r\n\r\n${JSON.stringify({ events })}\n`),
    ).toBe("");

    expect(await site.status()).toMatchObject({
      status: "paused",
      granted: 67_999,
      stranded: 10_000,
    });
    expect(rewardEventIds(await site.events())).toEqual(rewardEventIds(events));
    await site.resume();
    expect(await site.buy(2, 7)).toBe(60_000);
    expect((await site.refund("t2", { refundId: "r1", amount: 10_001 })).rewardAmount).toBe(2001);
    expect((await site.refund("t3", { refundId: "r2", amount: 25_000 })).rewardAmount).toBe(5000);
    expect((await site.reward({ transactionSn: "x", userId: "u4", amount: 500 })).outcome).toBe(
      "capped",
    );
    expect((await site.status()).granted).toBe(62_999);
    expect(await site.verify()).toEqual([]);
  });

  async function rebuildFromEvents(site) {
    const events = await restoreAndStart(site, { losesRedis: true });
    await site.held();
    expect(await site.closeGap({ events: site.write("events.jsonl", lines(events)) })).toBe("");
    return events;
  }

  it("forfeits a win that was rebuilt from events, and counts its draws", async () => {
    const lottery = { oneIn: 1e9, max: 5000, tiers: { lucky: 1 }, drawsPerUser: 2 };
    const site = await startInstallation({ lottery });
    const buy = (transactionSn, tier?) =>
      site.reward({ transactionSn, userId: "dan", amount: 1000, tier });
    await site.backUp();
    await buy("loser");
    expect((await buy("winner", "lucky")).rewardAmount).toBe(1000);
    await rebuildFromEvents(site);

    expect((await buy("third", "lucky")).rewardAmount).toBe(200);
    await site.refund("loser", { refundId: "returned" });
    expect(await site.wallet("dan")).toEqual({ accrued: 0, credited: 400 });
    expect(await site.verify()).toEqual([]);
  });

  it("rebuilds caps and purchase amounts from events, which do not reveal them", async () => {
    const caps = [{ per: "cardHash", max: 3000 }];
    const site = await startInstallation({ maxPerPayment: 2000, caps });
    const identifiers = { cardHash: "card-of-ann" };
    const purchase = { transactionSn: "large", userId: "ann", amount: 987_600, identifiers };
    await site.backUp();
    await site.reward(purchase);
    const quarter = { refundId: "r1", amount: 246_900 };
    await site.refund("large", quarter);
    const events = await rebuildFromEvents(site);

    const decoded = events.map((event) => Buffer.from(event.restore_data ?? "", "base64url"));
    expect(lines(events) + decoded.join()).not.toMatch(/card-of-ann|\b987600\b|\b246900\b/);
    expect(await site.reward({ ...purchase, amount: 5 })).toMatchObject({ code: "id_reused" });
    expect((await site.refund("large", quarter)).rewardAmount).toBe(500);
    expect((await site.refund("large", { ...quarter, refundId: "r2" })).rewardAmount).toBe(500);
    await site.reward({ ...purchase, transactionSn: "second", userId: "bob", amount: 5000 });
    const third = await site.reward({ ...purchase, transactionSn: "third", userId: "cho" });
    expect(third.rewardAmount).toBe(1000);
    expect(await site.verify()).toEqual([]);
  });

  it("estimates the purchase from an event of release 0.1.0, also for a win paid as cashback", async () => {
    const site = await withGap({ lottery: { oneIn: 1, max: 1000 } });
    await site.refund("t2", { refundId: "r", amount: 25_000 });
    const published = await restoreAndStart(site, { losesRedis: true });
    const events = published.map((event) => ({ ...event, restore_data: undefined }));
    await site.held();
    expect(await site.closeGap({ events: site.write("events.jsonl", lines(events)) })).toBe("");
    expect((await site.refund("t3", { refundId: "r", amount: 25_000 })).rewardAmount).toBe(5000);
    expect(await site.wallet("u2")).toEqual({ accrued: 0, credited: 5000 });
  });

  it("credits nothing while the gap is open", async () => {
    const site = await startInstallation({ creditAfter: "30d" });
    await site.buy(1);
    await site.booked();
    await site.backUp();
    await site.stop();
    await site.redis.flushall();
    await site.restore();
    {
      using books = new DatabaseSync(join(site.dataDir, "ledger.sqlite"));
      books.exec("UPDATE ledger_rewards SET credit_due_ms = 1");
    }
    await site.start();
    await site.held();
    expect(await site.wallet("u1")).toEqual({ accrued: 10_000, credited: 0 });
    await site.closeGap({ nothingLost: true });
    await expect.poll(() => site.wallet("u1")).toEqual({ accrued: 0, credited: 10_000 });
  });
});

describe("restored with tar", () => {
  const tar = (site, ...args) =>
    execa("tar", [...args, "--file", "old.tar", ".surgegate"], { cwd: site.folder });

  async function tarredBeforeGap() {
    const site = await startInstallation();
    await site.stop();
    await tar(site, "--create");
    await site.start();
    await site.buy(1, 6);
    await site.booked();
    return site;
  }

  it("notices the copy, and holds though Redis is empty", async () => {
    const site = await tarredBeforeGap();
    await site.stop();
    await site.redis.flushall();
    rmSync(site.dataDir, { recursive: true });
    await tar(site, "--extract");
    await site.start();
    await site.held();
    expect(await site.askOnce("new")).toEqual(PENDING);
    expect((await site.gaps()).books.restores).toMatchObject([{ cause: "copied_file" }]);
  });

  it("notices books that 0.1.0 tarred, which have no .origin file, by a Redis that is ahead", async () => {
    const site = await tarredBeforeGap();
    await site.stop();
    await tar(site, "--extract");
    rmSync(join(site.dataDir, "ledger.sqlite.origin"));
    await site.start();
    await site.closed();
    expect(await site.buy(7, 20)).toBe(40_000);
    expect((await site.gaps()).books.restores).toMatchObject([{ cause: "redis_ahead" }]);
  });

  it("notices a Redis that is ahead in a removed campaign, and then refunds the gap's reward", async () => {
    const site = await tarredBeforeGap();
    await site.stop();
    await tar(site, "--extract");
    rmSync(join(site.dataDir, "ledger.sqlite.origin"));
    site.removeCampaign();
    await site.start();
    const refund = () => site.refund("t1", { refundId: "r" });
    await expect.poll(refund).toEqual({ outcome: "refunded", rewardAmount: 10_000 });
    // With its rules gone, the campaign's rewards get the default hold.
    expect(await site.wallet("u2")).toEqual({ accrued: 10_000, credited: 0 });
  });

  it("refuses the write-ahead log of a crash, which `restore` moves aside", async () => {
    const site = await tarredBeforeGap();
    await site.backUp();
    const wal = join(site.dataDir, "ledger.sqlite-wal");
    // A second name keeps the log as a crash would, though a clean stop deletes it.
    linkSync(wal, `${wal}.kept`);
    await site.stop();
    renameSync(`${wal}.kept`, wal);
    await tar(site, "--extract");
    await expect(site.start()).rejects.toThrow("would corrupt this one");

    const { folder } = await site.restore();
    expect(readdirSync(join(folder, "replaced"))).toContain("ledger.sqlite-wal");
    await site.start();
    expect((await site.status()).granted).toBe(60_000);
    expect(await site.verify()).toEqual([]);
  });
});
