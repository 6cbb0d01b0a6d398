// A temporary folder with source files, a data folder and a config, for tests that make whole runs.
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { openBooks } from "../../budget/ledger/index.ts";
import { Secrets } from "../../service/secrets.ts";
import { loadedConfig, scratchFolder } from "../../test/support/fixtures.ts";
import { addDays, startOf } from "../days.ts";
import { openDesk, reconcile } from "../index.ts";

export const DAY = "2026-12-01";
export const after = (days) => addDays(DAY, days);
const LAKE_KEY = "lake-key-for-tests-0123456789abcdef";

export const SOURCES = {
  payments: { side: "platform", format: "csv", files: "platform/*.csv" },
  bank: { format: "zengin", files: "bank/*" },
  acquirer: { side: "bank", format: "csv", files: "acquirer/*.csv" },
  tills: { side: "merchant", format: "csv", files: "pos/{merchant}/*.csv" },
};

export function csv(rows, headers = [...new Set(rows.flatMap(Object.keys))]) {
  const cell = (value = "") => (/[",\n]/.test(value) ? `"${value.replaceAll('"', '""')}"` : value);
  return [headers, ...rows.map((row) => headers.map((name) => row[name]))]
    .map((cells) => `${cells.map((value) => cell(value?.toString())).join(",")}\n`)
    .join("");
}

export function sale(transactionSn, amount, more = {}) {
  const paidAt = `${DAY} 12:00:00`;
  return {
    transactionSn,
    amount,
    paidAt,
    merchantId: "shop",
    userId: "ann",
    method: "wallet",
    ...more,
  };
}

export function reconcileFixture(section = {}, rest = {}) {
  const folder = scratchFolder();
  onTestFinished(folder.remove);
  const dataDir = join(folder.path, "data");
  const payoutFolder = join(dataDir, "reconcile/payouts");
  let filesWritten = 0;

  const fixture = {
    folder: folder.path,
    dataDir,
    payoutFolder,
    input: { ...rest, reconcile: { sources: SOURCES, ...section } },
    environment: { SURGEGATE_LAKE_KEY: LAKE_KEY },
    loaded: () => loadedConfig(fixture.input, folder.path),

    write(name, content) {
      mkdirSync(dirname(join(folder.path, name)), { recursive: true });
      writeFileSync(join(folder.path, name), content);
      return name;
    },
    /** A copy of the data folder that cannot be told from the original, like a volume's snapshot. */
    snapshotTo: (target) =>
      cpSync(dataDir, target, { recursive: true, filter: (path) => !path.endsWith(".origin") }),
    remove: (name) => rmSync(join(folder.path, name), { recursive: true }),
    platform: (rows) => fixture.write(`platform/${1000 + ++filesWritten}.csv`, csv(rows)),

    /** With `completeFor`, a control file declares the journal complete for that day. */
    journal(rows, completeFor, merchant = "shop") {
      const headers = rows.length > 0 ? undefined : ["transactionSn", "amount", "paidAt"];
      const name = fixture.write(
        `pos/${merchant}/${1000 + ++filesWritten}.csv`,
        csv(rows, headers),
      );
      if (completeFor)
        fixture.write(
          `${name}.control`,
          `day: ${completeFor.replaceAll("-", "/")}\rrecords: ${rows.length}`,
        );
      return name;
    },

    /** As the scheduler would start it, at 02:00 on the day after. */
    options(day = DAY) {
      const nowMs = () => startOf(addDays(day, 1), "Asia/Tokyo") + 7_200_000;
      return {
        loaded: fixture.loaded(),
        dataDir,
        secrets: new Secrets(fixture.environment),
        nowMs,
      };
    },
    run: async (day = DAY, more = {}) =>
      (await reconcile({ ...fixture.options(day), ...more })).at(-1),

    async cases(status = "open") {
      await using desk = await openDesk(dataDir);
      const { cases } = await desk.cases({ status, after: 0, limit: 1000 });
      return await Promise.all(cases.map(({ id }) => desk.case(id)));
    },
    open: async () => (await fixture.cases()).map((it) => `${it.class} ${it.subject}`),

    async resolve(subject, decision, amount, more = {}) {
      await using desk = await openDesk(dataDir);
      const { cases } = await desk.cases({ status: "open", subject, after: 0, limit: 1000 });
      const ids = cases.map((it) => it.id);
      const resolution = { decision, amount, reason: "checked by phone", ...more };
      await desk.resolutions.resolve(ids, resolution, { name: "kei" });
      return await Promise.all(ids.map((id) => desk.case(id)));
    },

    payoutFiles: (ending) =>
      (existsSync(payoutFolder) ? readdirSync(payoutFolder) : [])
        .filter((name) => name.endsWith(ending))
        .sort(),

    /** Every line of every payout so far, as `id amount`. */
    paid: () =>
      fixture
        .payoutFiles(".sales.csv")
        .flatMap((name) =>
          readFileSync(join(payoutFolder, name), "utf8").trim().split("\n").slice(1),
        )
        .map((line) => line.replaceAll('"', "").replace(/,.*,/, " "))
        .sort(),

    report: (run, name) =>
      readFileSync(join(dataDir, "reconcile/reports", String(run.id), name), "utf8"),

    async withBooks(use) {
      mkdirSync(dataDir, { recursive: true });
      const { config } = fixture.loaded();
      const books = await openBooks({ config, dataDir });
      try {
        return await use(books, config);
      } finally {
        await books.close();
      }
    },
    events: (type) =>
      fixture.withBooks(async (books) =>
        (await books.events({ limit: 1000 })).events.filter((it) => it.type === type),
      ),
  };
  return fixture;
}

export const counts = (run) =>
  Object.fromEntries(Object.entries(run.classes).map(([name, it]) => [name, it.count]));
