import { hash } from "node:crypto";
import { existsSync, globSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { createLogger } from "../../service/log.ts";
import { after, DAY, openOffice, sale } from "../testing/office.ts";
import { reconcile } from "./reconcile.ts";
import { rekeyLake } from "./rekey.ts";
import { dueAt, Scheduler } from "./scheduler.ts";

function officeWithSales(section = {}) {
  const office = openOffice(section);
  office.platform([sale("a", 100), sale("dropped", 200), sale("odd", 300)]);
  office.journal([sale("a", 100), sale("odd", 301)], DAY);
  return office;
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
  const office = officeWithSales();
  const dry = await office.run(DAY, { dryRun: true });
  expect(existsSync(office.dataDir)).toBe(false);
  expect(outcome(await office.run())).toEqual(outcome(dry));

  await office.resolve("odd", "pay", 301);
  const before = fingerprint(office.folder);
  const nights = await reconcile({ ...office.options(after(2)), dryRun: true });
  expect(nights.map((run) => [run.day, run.payout.sums])).toEqual([
    [after(1), { JPY: 301 }],
    [after(2), {}],
  ]);
  expect(fingerprint(office.folder)).toEqual(before);
});

it("changes nothing in a rerun, and never runs twice at once", async () => {
  const office = officeWithSales();
  const [first, second] = await Promise.allSettled([office.run(), office.run()]);
  expect([first.status, second.reason.code]).toEqual(["fulfilled", "run_in_progress"]);

  const payouts = fingerprint(office.payoutFolder);
  expect(await office.run()).toMatchObject({
    files: [],
    findings: [],
    cases: { opened: 0, cleared: 0, open: 1 },
  });
  expect(fingerprint(office.payoutFolder)).toEqual(payouts);
  expect(await office.events("PaymentReversedEvent")).toHaveLength(1);
});

it("refuses to run when the desk and the lake do not belong together", async () => {
  const office = officeWithSales({ lake: { folder: "lake" } });
  const backup = join(office.folder, "backup");
  await office.run();
  office.snapshotTo(backup);
  await office.run();

  await expect(office.run(DAY, { dataDir: backup })).rejects.toThrow(
    "has runs unknown to the desk",
  );
  await expect(office.run(DAY, { dataDir: join(office.folder, "new") })).rejects.toThrow(
    "has runs unknown to",
  );
  office.environment.SURGEGATE_LAKE_KEY = "another-key-0123456789abcdef-0123456789";
  await expect(office.run()).rejects.toThrow("SURGEGATE_LAKE_KEY is not the key that wrote it");
  rmSync(join(office.folder, "lake"), { recursive: true });
  await expect(office.run()).rejects.toThrow("lacks run 2 of the desk");
});

it("does not pay again from a data folder that was restored whole", async () => {
  const office = officeWithSales({ payouts: { folder: "to-bank" } });
  const backup = join(office.folder, "backup");
  await office.run();
  office.snapshotTo(backup);
  await office.resolve("odd", "pay");
  const [name] = (await office.run()).payout.files;
  expect(statSync(join(office.folder, "to-bank", name)).mode & 0o777).toBe(0o640);
  await expect(office.run(DAY, { dataDir: backup })).rejects.toThrow("run 2 has paid into");
});

it("moves the lake to a new key, after which the old one opens nothing", async () => {
  const office = officeWithSales();
  await office.run();
  const [oldKey, newKey] = [office.environment.SURGEGATE_LAKE_KEY, "n".repeat(32)];
  office.environment.SURGEGATE_LAKE_KEY = `${newKey},${oldKey}`;
  await office.run();
  const elsewhere = { ...office.options(), dataDir: join(office.folder, "mistyped") };
  await expect(rekeyLake(elsewhere)).rejects.toThrow("check --data");
  expect(await rekeyLake(office.options())).toBe(12);

  office.environment.SURGEGATE_LAKE_KEY = oldKey;
  await expect(office.run()).rejects.toThrow("cannot be decrypted");
  office.environment.SURGEGATE_LAKE_KEY = newKey;
  await office.resolve("odd", "pay");
  await office.run();
  expect(office.paid()).toEqual(["a 100", "odd 300"]);
});

it.each([
  ["2026-12-01T16:59:59Z", "02:00", "Asia/Tokyo", "2026-11-30", "2026-12-01T17:00:00.000Z"],
  ["2026-12-01T17:00:00Z", "02:00", "Asia/Tokyo", "2026-12-01", "2026-12-02T17:00:00.000Z"],
  ["2026-03-07T12:00:00Z", "3:30", "America/New_York", "2026-03-06", "2026-03-08T07:30:00.000Z"],
])("at %s, a run at %s in %s is due for %s", (now, at, timeZone, day, next) => {
  expect(dueAt(Date.parse(now), { at, timeZone })).toEqual({ day, nextMs: Date.parse(next) });
});

it("runs once a night by its scheduler, tries again after a failure, and catches up", async () => {
  const office = officeWithSales();
  await office.run();
  const { secrets, dataDir } = office.options();
  let now;
  const scheduler = new Scheduler(
    { loaded: office.loaded, dataDir, secrets, log: createLogger("test", "silent") },
    () => now,
  );
  const runsAt = async (time) => {
    now = Date.parse(`${time}+09:00`);
    await scheduler.tick();
    return globSync("*", { cwd: join(dataDir, "reconcile/reports") }).length;
  };
  expect(await runsAt(`${after(2)}T01:59`)).toBe(1);

  const key = office.environment.SURGEGATE_LAKE_KEY;
  delete office.environment.SURGEGATE_LAKE_KEY;
  await expect(runsAt(`${after(3)}T02:00`)).rejects.toThrow("SURGEGATE_LAKE_KEY");
  office.environment.SURGEGATE_LAKE_KEY = key;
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
  const office = openOffice();
  const rows = [sale("old", 1, { paidAt: after(-1) }), sale("new", 2)];
  office.platform(rows);
  office.journal(rows);
  await expect(office.run()).rejects.toThrow("Set reconcile.firstDay");
  office.input.reconcile.firstDay = DAY;
  await office.run();
  expect([office.paid(), office.open()]).toEqual([["new 2"], []]);

  office.input.campaigns = { giveaway: { currency: "JPY", budget: 1, cashback: "1%" } };
  await expect(office.run()).rejects.toThrow("the ledger's books are not in");
});

it("asks where to begin when older sales come after the first night", async () => {
  const office = officeWithSales();
  await office.run();
  office.platform([sale("old", 1, { paidAt: after(-30) })]);
  await expect(office.run()).rejects.toThrow("Set reconcile.firstDay");
});

it("lets only a person pay a backlog from an empty desk", async () => {
  const office = officeWithSales({ firstDay: DAY });
  await expect(office.run(after(1))).rejects.toThrow(`would pay for every day since ${DAY}`);
  expect((await office.run(after(1), { dryRun: true })).payout.sums).toEqual({ JPY: 100 });
  await office.run(after(1), { mayPayBacklog: true });
  expect(office.paid()).toEqual(["a 100"]);
  office.platform([sale("late", 1)]);
  await expect(office.run(after(2))).resolves.toMatchObject({ day: after(2) });
});

it("guards a backlog that turns up after an empty desk's first night", async () => {
  const office = openOffice({ firstDay: DAY });
  await office.run(after(3));
  office.platform([sale("a", 100)]);
  await expect(office.run(after(4))).rejects.toThrow(`would pay for every day since ${DAY}`);
});
