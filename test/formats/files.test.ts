import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { StateFile } from "../../admitter/store/state-file.ts";
import { hostAdmitter, startFakeServices } from "../../admitter/testing/fake-services.ts";
import { Room } from "../../edge-worker/room/room.ts";
import { rulesOf } from "../../edge-worker/testing/sqlite.ts";
import { openDesk, reconcile, rekeyLake } from "../../reconcile/index.ts";
import { csv } from "../../reconcile/testing/fixture.ts";
import { loadConfig } from "../../service/config/load.ts";
import { createLogger } from "../../service/log.ts";
import { Secrets } from "../../service/secrets.ts";
import { copyOfRelease, LAKE_KEY, RELEASES } from "./fixture.ts";

const readJson = (file) => JSON.parse(readFileSync(file, "utf8"));

describe.each(RELEASES)("what release %s stored", (release) => {
  it("has configs that load and mean the same", async () => {
    using copy = copyOfRelease(release);
    const { config } = await loadConfig({ config: copy.at("surgegate.yaml") });
    expect(config.routes.map((route) => route.class)).toEqual(["core", "checkout", "browse"]);
    expect(config).toMatchObject({
      rooms: { sale: { campaign: "giveaway", cookie: "sale_pass", passTtlMs: 900_000 } },
      campaigns: {
        giveaway: {
          budget: 1_000_000,
          caps: [
            { per: "userId", max: 5000 },
            { per: "userId", max: 5000, every: "month" },
            { per: "deviceId", max: 6000 },
          ],
        },
        draw: { lottery: { oneIn: 4, max: 10_000 } },
      },
      reconcile: { payouts: { feePpm: 20_000 } },
    });
    const fromInit = await loadConfig({ config: copy.at("init.yaml") });
    expect(fromInit.config.campaigns.giveaway.budget).toBe(10_000_000_000);
  });

  it("has a room whose line continues, and whose passes stay valid", () => {
    using copy = copyOfRelease(release);
    const { config, tickets, absent, admitted, ended, ...stored } = readJson(copy.at("room.json"));
    using database = new DatabaseSync(copy.at("room.sqlite"));
    const sql = (text, ...parameters) => database.prepare(text).all(...parameters);
    const room = new Room(sql, rulesOf(config), () => 1);
    let { nowMs } = stored;
    const ask = (one) => room.exchange("test", [one], nowMs).answers[0];
    const redeem = (number) => ask({ kind: "redeem", ticket: tickets[number - 1] });

    expect(room.exchange("test", [], nowMs).snapshot.notice).toBe("Sold out soon");
    expect(room.applyCommand({ action: "resume" }, nowMs).report).toMatchObject({
      waiting: 30,
      active: 9,
      totals: { joined: 40, admitted: 10, bypassed: 0 },
    });
    expect(redeem(admitted[1].number)).toMatchObject(admitted[1].pass);
    expect(ask({ kind: "check", admission: admitted[1].pass })).toBe("yes");
    expect(ask({ kind: "check", admission: ended })).toBe("lapsed");
    expect([redeem(12), ask({ kind: "walkIn", shadow: false })]).toEqual(["no", "no"]);

    nowMs += 1000;
    expect(redeem(absent.number)).toHaveProperty("jti");
    expect(redeem(12)).toHaveProperty("jti");
    expect(redeem(40)).toBe("no");
    expect(ask({ kind: "join" })).toBe(41);
  });

  it("has the admitter's state and every action", async () => {
    using copy = copyOfRelease(release);
    const stored = readJson(copy.at("data/admitter-state.json"));
    vi.useFakeTimers({ toFake: ["Date"], now: stored.savedAtMs + 1000 });
    onTestFinished(() => vi.useRealTimers());
    const saved = await new StateFile(copy.dataDir).read(createLogger("admitter", "silent"));
    expect(saved).toMatchObject({ envoys: 1, law: { rate: 1, ceiling: { units: 160 } } });

    await using edge = await startFakeServices();
    const config = { edge: { url: edge.url }, rooms: { sale: {} } };
    await using admitter = await hostAdmitter(config, copy.dataDir);
    const { override } = await admitter.get("/v1/rooms/sale");
    expect(override).toMatchObject({ admitPerSecond: 3, by: "on-call" });
    expect((await admitter.get("/v1/actions")).actions).toMatchObject([
      { action: "override", by: "on-call", room: "sale" },
      { action: "notice", detail: "残りわずかです" },
      { action: "resume" },
      { action: "pause" },
    ]);
  });

  it("has a desk and a lake from which the next night pays nothing twice", async () => {
    using copy = copyOfRelease(release);
    const options = {
      loaded: await loadConfig({ config: copy.at("surgegate.yaml") }),
      dataDir: copy.dataDir,
      secrets: new Secrets({ SURGEGATE_LAKE_KEY: LAKE_KEY }),
      nowMs: () => Date.parse("2025-06-04T02:00:00+09:00"),
    };
    {
      await using desk = await openDesk(copy.dataDir);
      expect(await Promise.all([1, 2, 3].map((id) => desk.case(id)))).toMatchObject([
        { subject: "case-dismissed", status: "resolved" },
        { subject: "case-open", status: "open", class: "amount_mismatch" },
        { subject: "case-paid", status: "resolved" },
      ]);
      expect((await desk.case(1)).trail.at(-1)).toMatchObject({
        actor: "finance",
        reason: "paid by hand",
      });
      expect((await desk.case(3)).trail[1]).toMatchObject({ decision: "pay", amount: 2700 });
      expect((await desk.runs()).runs.map((run) => run.id)).toEqual([2, 1]);
      expect((await desk.run(1)).payout.sums).toEqual({ JPY: 19_600 });
    }
    // Rekeying decrypts every object, also those that the next night does not need.
    expect(await rekeyLake(options)).toBe(12);

    // Both sides send a paid sale again, beside a new one.
    const sale = { merchantId: "shop", userId: "fay", method: "wallet" };
    const rows = csv([
      { transactionSn: "matched", amount: 20_000, paidAt: "2025-06-02 12:00:00", ...sale },
      { transactionSn: "new", amount: 500, paidAt: "2025-06-03 12:00:00", ...sale },
    ]);
    writeFileSync(copy.at("sources/platform/2025-06-03.csv"), rows);
    writeFileSync(copy.at("sources/pos/shop/2025-06-03.csv"), rows);
    const [run] = await reconcile(options);
    expect(run).toMatchObject({ id: 3, reversals: { count: 0 }, cases: { opened: 0, open: 1 } });
    const payouts = copy.at("data/reconcile/payouts");
    const paid = readdirSync(payouts)
      .filter((name) => name.endsWith(".sales.csv"))
      .flatMap((name) => readFileSync(join(payouts, name), "utf8").trim().split("\n").slice(1));
    expect(paid.map((line) => line.split(",")[0])).toEqual(["matched", "case-paid", "new"]);
  });
});
