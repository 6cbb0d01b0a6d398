import { hash } from "node:crypto";
import { existsSync, globSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { createLogger } from "../../service/log.ts";
import { after, DAY, reconcileFixture, sale } from "../testing/fixture.ts";
import { reconcile } from "./reconcile.ts";
import { rekeyLake } from "./rekey.ts";
import { dueAt, Scheduler } from "./scheduler.ts";

function fixtureWithSales(section = {}) {
  const fixture = reconcileFixture(section);
  fixture.platform([sale("a", 100), sale("dropped", 200), sale("odd", 300)]);
  fixture.journal([sale("a", 100), sale("odd", 301)], DAY);
  return fixture;
}

function fingerprint(folder) {
  const files = globSync("**/*", { cwd: folder }).filter((name) =>
    statSync(join(folder, name)).isFile(),
  );
  return files.sort().map((name) => `${name} ${hash("md5", readFileSync(join(folder, name)))}`);
}

const outcome = ({ classes, payout, reversals, cases, findings }) => ({
  classes,
  payout,
  reversals,
  cases,
  findings,
});

it("shows in a dry run all that a real one does, and changes nothing", async () => {
  const fixture = fixtureWithSales();
  const dry = await fixture.run(DAY, { dryRun: true });
  expect(existsSync(fixture.dataDir)).toBe(false);
  expect(outcome(await fixture.run())).toEqual(outcome(dry));

  await fixture.resolve("odd", "pay", 301);
  const before = fingerprint(fixture.folder);
  const nights = await reconcile({ ...fixture.options(after(2)), dryRun: true });
  expect(nights.map((run) => [run.day, run.payout.sums])).toEqual([
    [after(1), { JPY: 301 }],
    [after(2), {}],
  ]);
  expect(fingerprint(fixture.folder)).toEqual(before);
});

it("changes nothing in a rerun, and never runs twice at once", async () => {
  const fixture = fixtureWithSales();
  const [first, second] = await Promise.allSettled([fixture.run(), fixture.run()]);
  expect([first.status, second.reason.code]).toEqual(["fulfilled", "run_in_progress"]);

  const payouts = fingerprint(fixture.payoutFolder);
  expect(await fixture.run()).toMatchObject({
    files: [],
    findings: [],
    cases: { opened: 0, cleared: 0, open: 1 },
  });
  expect(fingerprint(fixture.payoutFolder)).toEqual(payouts);
  expect(await fixture.events("PaymentReversedEvent")).toHaveLength(1);
});

it("refuses to run when the desk and the lake do not belong together", async () => {
  const fixture = fixtureWithSales({ lake: { folder: "lake" } });
  const backup = join(fixture.folder, "backup");
  await fixture.run();
  fixture.snapshotTo(backup);
  await fixture.run();

  await expect(fixture.run(DAY, { dataDir: backup })).rejects.toThrow(
    "has runs unknown to the desk",
  );
  await expect(fixture.run(DAY, { dataDir: join(fixture.folder, "new") })).rejects.toThrow(
    "has runs unknown to",
  );
  fixture.environment.SURGEGATE_LAKE_KEY = "another-key-0123456789abcdef-0123456789";
  await expect(fixture.run()).rejects.toThrow("SURGEGATE_LAKE_KEY is not the key that wrote it");
  rmSync(join(fixture.folder, "lake"), { recursive: true });
  await expect(fixture.run()).rejects.toThrow("lacks run 2 of the desk");
});

it("does not pay again from a data folder that was restored whole", async () => {
  const fixture = fixtureWithSales({ payouts: { folder: "to-bank" } });
  const backup = join(fixture.folder, "backup");
  await fixture.run();
  fixture.snapshotTo(backup);
  await fixture.resolve("odd", "pay");
  const [name] = (await fixture.run()).payout.files;
  expect(statSync(join(fixture.folder, "to-bank", name)).mode & 0o777).toBe(0o640);
  await expect(fixture.run(DAY, { dataDir: backup })).rejects.toThrow("run 2 has paid into");
});

it("moves the lake to a new key, after which the old one opens nothing", async () => {
  const fixture = fixtureWithSales();
  await fixture.run();
  const [oldKey, newKey] = [fixture.environment.SURGEGATE_LAKE_KEY, "n".repeat(32)];
  fixture.environment.SURGEGATE_LAKE_KEY = `${newKey},${oldKey}`;
  await fixture.run();
  const elsewhere = { ...fixture.options(), dataDir: join(fixture.folder, "mistyped") };
  await expect(rekeyLake(elsewhere)).rejects.toThrow("check --data");
  expect(await rekeyLake(fixture.options())).toBe(12);

  fixture.environment.SURGEGATE_LAKE_KEY = oldKey;
  await expect(fixture.run()).rejects.toThrow("cannot be decrypted");
  fixture.environment.SURGEGATE_LAKE_KEY = newKey;
  await fixture.resolve("odd", "pay");
  await fixture.run();
  expect(fixture.paid()).toEqual(["a 100", "odd 300"]);
});

it.each([
  ["2026-12-01T16:59:59Z", "02:00", "Asia/Tokyo", "2026-11-30", "2026-12-01T17:00:00.000Z"],
  ["2026-12-01T17:00:00Z", "02:00", "Asia/Tokyo", "2026-12-01", "2026-12-02T17:00:00.000Z"],
  ["2026-03-07T12:00:00Z", "3:30", "America/New_York", "2026-03-06", "2026-03-08T07:30:00.000Z"],
])("at %s, a run at %s in %s is due for %s", (now, at, timeZone, day, next) => {
  expect(dueAt(Date.parse(now), { at, timeZone })).toEqual({ day, nextMs: Date.parse(next) });
});

it("runs once a night by its scheduler, tries again after a failure, and catches up", async () => {
  const fixture = fixtureWithSales();
  await fixture.run();
  const { secrets, dataDir } = fixture.options();
  let now;
  const scheduler = new Scheduler(
    { loaded: fixture.loaded, dataDir, secrets, log: createLogger("test", "silent") },
    () => now,
  );
  const runsAt = async (time) => {
    now = Date.parse(`${time}+09:00`);
    await scheduler.tick();
    return globSync("*", { cwd: join(dataDir, "reconcile/reports") }).length;
  };
  expect(await runsAt(`${after(2)}T01:59`)).toBe(1);

  const key = fixture.environment.SURGEGATE_LAKE_KEY;
  delete fixture.environment.SURGEGATE_LAKE_KEY;
  await expect(runsAt(`${after(3)}T02:00`)).rejects.toThrow("SURGEGATE_LAKE_KEY");
  fixture.environment.SURGEGATE_LAKE_KEY = key;
  expect([await runsAt(`${after(3)}T02:09`), scheduler.status().lastError]).toEqual([
    1,
    expect.any(String),
  ]);
  expect([await runsAt(`${after(3)}T02:10`), await runsAt(`${after(3)}T23:00`)]).toEqual([3, 3]);
  expect(scheduler.status()).toEqual({
    running: null,
    lastError: null,
    nextRunAt: `${after(3)}T17:00:00.000Z`,
  });
});

it("asks where to begin before it pays older sales, and where the ledger is", async () => {
  const fixture = reconcileFixture();
  const rows = [sale("old", 1, { paidAt: after(-1) }), sale("new", 2)];
  fixture.platform(rows);
  fixture.journal(rows);
  await expect(fixture.run()).rejects.toThrow("Set reconcile.firstDay");
  fixture.input.reconcile.firstDay = DAY;
  await fixture.run();
  expect([fixture.paid(), await fixture.open()]).toEqual([["new 2"], []]);

  fixture.input.campaigns = { giveaway: { currency: "JPY", budget: 1, cashback: "1%" } };
  await expect(fixture.run()).rejects.toThrow("the ledger's books are not in");
});

it("asks where to begin when older sales come after the first night", async () => {
  const fixture = fixtureWithSales();
  await fixture.run();
  fixture.platform([sale("old", 1, { paidAt: after(-30) })]);
  await expect(fixture.run()).rejects.toThrow("Set reconcile.firstDay");
});

it("lets only a person pay a backlog from an empty desk", async () => {
  const fixture = fixtureWithSales({ firstDay: DAY });
  await expect(fixture.run(after(1))).rejects.toThrow(`would pay for every day since ${DAY}`);
  expect((await fixture.run(after(1), { dryRun: true })).payout.sums).toEqual({ JPY: 100 });
  await fixture.run(after(1), { mayPayBacklog: true });
  expect(fixture.paid()).toEqual(["a 100"]);
  fixture.platform([sale("late", 1)]);
  await expect(fixture.run(after(2))).resolves.toMatchObject({ day: after(2) });
});

it("guards a backlog that turns up after an empty desk's first night", async () => {
  const fixture = reconcileFixture({ firstDay: DAY });
  await fixture.run(after(3));
  fixture.platform([sale("a", 100)]);
  await expect(fixture.run(after(4))).rejects.toThrow(`would pay for every day since ${DAY}`);
});
