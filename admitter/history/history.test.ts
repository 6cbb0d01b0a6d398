import { existsSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { afterEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { eventReportSchema } from "../../contracts/messages/event-report.ts";
import { waitBucket } from "../../contracts/messages/wait-counts.ts";
import { createLogger } from "../../service/log.ts";
import { scratchFolder } from "../../test/support/fixtures.ts";
import { buildReport, reportFromFolder } from "../event-report/build.ts";
import { reportCsv } from "../event-report/csv.ts";
import { reportHtml } from "../event-report/html.ts";
import { ActionLog } from "../store/action-log.ts";
import { HISTORY_FILE, openHistoryDatabase } from "../store/history-database.ts";
import { sampleAt } from "../testing/statuses.ts";
import { History } from "./history.ts";
import { IntervalStore } from "./interval-store.ts";

afterEach(() => vi.useRealTimers());

const START_MS = Date.parse("2027-03-01T01:00:00Z");
const DAY_MS = 86_400_000;
const log = createLogger("admitter", "silent");
const at = (second) => START_MS + second * 1000;

function setUp() {
  vi.useFakeTimers({ toFake: ["Date"], now: START_MS });
  const folder = scratchFolder();
  const site = {
    folder: folder.path,
    /** Opens the history again without saving, as after a crash. */
    restart() {
      site.database?.close();
      site.database = openHistoryDatabase(folder.path, log);
      site.history = new History(site.database);
    },
    record(from, to, changesAt) {
      for (let second = from; second <= to; second++) {
        vi.setSystemTime(at(second));
        site.history.add(sampleAt(at(second), changesAt(second)));
        site.history.saveIfDue();
      }
    },
    report: (query = {}) => buildReport(site.history.intervals, folder.path, query),
  };
  site.restart();
  onTestFinished(() => {
    site.database.close();
    folder.remove();
  });
  return site;
}

/** Each second 10 join, 5 are admitted and 1 gives up. The last 20 of 120 seconds are overloaded. */
const surge = (second) => ({
  totals: { joined: 1000 + 10 * second, admitted: 1000 + 5 * second, lapsed: second },
  waitCounts: { [waitBucket(30_000)]: 4 * second, [waitBucket(600_000)]: second },
  campaign: { granted: 250 * second, remaining: 100_000 - 250 * second },
  ...(second > 100 && {
    p99Ms: 90,
    decision: { cause: "overload" },
    room: { admitPerSecond: 2, reason: "=P99 <b>is</b> 90 ms" },
    traffic: { core: 0, checkout: 0, browse: 10, shed: 3 },
  }),
});

describe("the report", () => {
  it("adds up to what happened", async () => {
    const site = setUp();
    site.record(0, 120, surge);
    const { total, steps, unrecordedSeconds } = eventReportSchema.parse(await site.report());
    const { sale } = total.rooms;
    expect(sale).toMatchObject({ joined: 1200, admitted: 600, abandoned: 120, peakWaiting: 480 });
    expect(sale).toMatchObject({ arrivalsPerSecond: 10, lanes: { main: { joined: 1200 } } });
    expect(sale.waitSeconds.p50 / 30).toBeCloseTo(1, 1);
    expect(sale.waitSeconds.p90 / 600).toBeCloseTo(1, 1);
    expect(sale.causes).toMatchObject([
      { cause: "latency", seconds: 101, admitPerSecond: 5 },
      { cause: "overload", seconds: 20, admitPerSecond: 2 },
    ]);
    expect(total.backend).toMatchObject({
      shed: 60,
      secondsOverTarget: 20,
      worstP99Ms: 90,
      targetMs: 40,
    });
    expect(total.campaigns.giveaway).toMatchObject({ spent: 30_000, remaining: 70_000 });
    expect([steps.length, unrecordedSeconds]).toEqual([25, 0]);

    const period = { from: new Date(at(10)).toISOString(), to: new Date(at(20)).toISOString() };
    expect((await site.report(period)).total.rooms.sale.joined).toBe(100);
  });

  it("loses no visitor and no money to a crash, and says how long the admitter was down", async () => {
    const site = setUp();
    site.record(0, 33, surge);
    site.restart();
    expect(site.history.pointsAfter(0)).toHaveLength(31);
    site.record(91, 120, surge);
    const { total, steps, unrecordedSeconds } = await site.report();
    expect(total.rooms.sale).toMatchObject({ joined: 1200, admitted: 600 });
    expect(total.campaigns.giveaway.spent).toBe(30_000);
    expect(unrecordedSeconds).toBe(60);
    expect(new Set(steps.slice(1).map((step) => step.rooms.sale.arrivalsPerSecond))).toEqual(
      new Set([10]),
    );
  });

  it("compares latency with no target while the config sets none", async () => {
    const site = setUp();
    site.record(0, 10, () => ({ p99Ms: 90, latencyP99Ms: null }));
    const { backend } = (await site.report()).total;
    expect(backend).toMatchObject({ meanP99Ms: 90, targetMs: null, secondsOverTarget: 0 });
  });

  it("counts on from zero when a room's counters start again", async () => {
    const site = setUp();
    site.record(0, 10, surge);
    site.record(11, 15, () => ({ totals: { joined: 7, admitted: 2 }, waitCounts: { 0: 2 } }));
    expect((await site.report()).total.rooms.sale).toMatchObject({ joined: 107, admitted: 52 });
  });

  it("keeps people's text as text in both files, and can be read with no admitter", async () => {
    const site = setUp();
    site.record(0, 120, surge);
    const notice = { by: "ann", action: "notice", room: "sale", problem: null };
    await new ActionLog(site.folder, log).record({ ...notice, detail: '<script>"全額",\n' });
    const report = await reportFromFolder(site.folder, {});

    const page = await reportHtml(report, "Asia/Tokyo");
    expect(page).toContain("1 Mar 2027, 09:59:59 to 1 Mar 2027, 10:02:00 (Asia/Tokyo)");
    expect(page).toContain("&lt;script&gt;");
    expect(page).not.toMatch(/<script|<b>|NaN|undefined|false|https?:/);

    const rows = parse(reportCsv(report, "Asia/Tokyo"), { bom: true, columns: true });
    expect(rows.at(-2)).toMatchObject({
      time: "2027-03-01 10:01:55",
      "room.sale.arrivals": "50",
      "room.sale.lane.main.abandoned": "5",
      "room.sale.reason": "'=P99 <b>is</b> 90 ms",
      "backend.shed": "15",
      "campaign.giveaway.spent": "12.5",
    });
    expect(rows.at(-1).actions).toBe('10:02:00 ann posted a notice in sale: <script>"全額",\n');
  });

  it.each([
    [{ room: "other" }, "unknown_room"],
    [{ from: "2030-01-01T00:00:00Z" }, "no_history"],
    [{ from: "2027-03-02T00:00:00Z", to: "2027-03-01T00:00:00Z" }, "bad_period"],
  ])("refuses %j", async (query, code) => {
    const site = setUp();
    site.record(0, 10, surge);
    await expect(site.report(query)).rejects.toMatchObject({ code });
  });
});

describe("the history", () => {
  const tidy = (store, nowMs) => {
    while (store.tidy(nowMs));
  };

  it("keeps its totals in minutes after two days, and is deleted after 30", async () => {
    const site = setUp();
    site.record(0, 120, surge);
    const before = await site.report();
    tidy(site.history.intervals, START_MS + 29.9 * DAY_MS);
    const after = await site.report();
    expect(after.total).toEqual(before.total);
    expect([before.stepSeconds, after.stepSeconds, after.steps.length]).toEqual([5, 60, 3]);
    tidy(site.history.intervals, START_MS + 30.1 * DAY_MS);
    await expect(site.report()).rejects.toMatchObject({ code: "no_history" });
  });

  it("stays within its size by dropping the oldest", async () => {
    const site = setUp();
    site.record(0, 5, surge);
    const [interval] = await Array.fromAsync(site.history.intervals.between(START_MS, at(5)));
    const store = new IntervalStore(site.database, 1_000_000);
    for (let index = 1; index <= 4000; index++) {
      store.add({ ...interval, fromMs: at(5 * index) });
      if (index % 100 === 0) tidy(store, at(5 * index));
    }
    site.restart();
    expect(statSync(join(site.folder, HISTORY_FILE)).size).toBeLessThan(1_200_000);
    const { firstMs, lastMs } = site.history.intervals.extent(0, at(1e6));
    expect(firstMs).toBeGreaterThan(at(10_000));
    expect(lastMs).toBe(at(20_000));
  });

  it("begins again when its file is damaged, and refuses one from a later release", () => {
    using folder = scratchFolder();
    const file = join(folder.path, HISTORY_FILE);
    writeFileSync(file, "not a database ".repeat(100));
    using database = openHistoryDatabase(folder.path, log);
    expect(existsSync(`${file}.damaged`)).toBe(true);
    database.exec("PRAGMA user_version = 2");
    expect(() => openHistoryDatabase(folder.path, log)).toThrow("has format 2");
  });
});
