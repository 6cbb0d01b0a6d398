import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { execa } from "execa";
import { expect, it, onTestFinished } from "vitest";
import { reportFromFolder } from "../../admitter/index.ts";
import { hostAdmitter } from "../../admitter/testing/fake-services.ts";
import { openBooks, verify } from "../../budget/ledger/index.ts";
import { reconcile } from "../../reconcile/index.ts";
import { loadConfig } from "../../service/config/load.ts";
import { restoreMarkerIn } from "../../service/data-folder-lock.ts";
import { Secrets } from "../../service/secrets.ts";
import { copyOfRelease, LAKE_KEY } from "../formats/fixture.ts";
import { scratchFolder } from "../support/fixtures.ts";
import { commandsIn, startInstallation } from "./installation.ts";

function contentsOf(folder) {
  const found = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((it) =>
    it.isFile(),
  );
  const paths = found.map((it) => join(it.parentPath, it.name));
  return Object.fromEntries(
    paths.map((path) => [path.slice(folder.length + 1), readFileSync(path, "base64")]),
  );
}

function emptySite() {
  const folder = scratchFolder();
  onTestFinished(folder.remove);
  const dataDir = join(folder.path, "data");
  return { path: folder.path, dataDir, ...commandsIn(folder.path, dataDir) };
}

/** What release 0.1.0 stored, with a logo and a secret added. */
function storedSite() {
  const copy = copyOfRelease("0.1.0");
  onTestFinished(copy.remove);
  const config = readFileSync(copy.at("surgegate.yaml"), "utf8");
  writeFileSync(
    copy.at("surgegate.yaml"),
    config.replace("page: { ", "page: { logo: art/logo.svg, "),
  );
  for (const [name, text] of [
    ["art/logo.svg", "<svg/>"],
    ["data/secrets/lake-key", "THE-SECRET"],
  ]) {
    mkdirSync(join(copy.at(name), ".."), { recursive: true });
    writeFileSync(copy.at(name), text);
  }
  return { ...copy, ...commandsIn(copy.path, copy.dataDir) };
}

it("holds every store, the config and its files, and no secret, for its owner alone", async () => {
  const site = storedSite();
  const stored = contentsOf(site.dataDir);
  const { holds, secrets } = await site.backUp();
  expect(holds).toEqual(["books", "desk", "lake", "admitter files", "config"]);
  expect(secrets.map(({ name }) => name)).toContain("SURGEGATE_LAKE_KEY");
  expect(statSync(site.archive).mode & 0o777).toBe(0o600);
  expect(gunzipSync(readFileSync(site.archive)).includes("THE-SECRET")).toBe(false);
  expect((await execa("tar", ["--list", "--file", site.archive])).stdout).toContain(
    "config/art/logo.svg",
  );
  // The older release can still open them, so a backup before an upgrade allows going back.
  expect(contentsOf(site.dataDir)).toMatchObject(stored);
  expect(readdirSync(site.path).filter((name) => /tmp|^\./.test(name))).toEqual([]);

  const elsewhere = emptySite();
  await elsewhere.restore(site.archive);
  const [before, restored] = [contentsOf(site.path), contentsOf(elsewhere.path)];
  const copied = Object.keys(before).filter((name) =>
    /^surgegate.yaml|logo|admitter|\.enc$/.test(name),
  );
  expect(copied).toHaveLength(16);
  for (const name of copied) expect(restored[name], name).toBe(before[name]);
  expect(Object.keys(restored).filter((name) => name.startsWith("data/reconcile/payouts"))).toEqual(
    [],
  );
  expect(await elsewhere.gaps()).toMatchObject({
    isOpen: true,
    payouts: { restores: [{ lastRun: 2 }] },
  });
});

it("holds the history of a running admitter, which the report can be read from again", async () => {
  const site = storedSite();
  await using admitter = await hostAdmitter({}, site.dataDir);
  const { total } = await admitter.get("/v1/report");
  await site.backUp();

  const elsewhere = emptySite();
  await elsewhere.restore(site.archive);
  expect((await reportFromFolder(elsewhere.dataDir, {})).total.atMs).toBe(total.atMs);
});

it("closes only the gap that a statement is about, and pays nothing while the books' is open", async () => {
  const site = storedSite();
  await site.backUp();
  await site.restore();
  expect(await site.closeGap({ paidThrough: "2025-06-03" })).toBe("");
  const { books, payouts } = await site.gaps();
  expect([books.restores[0].statement, payouts.needs]).toEqual([undefined, undefined]);

  const loaded = await loadConfig({ config: site.at("surgegate.yaml") });
  const secrets = new Secrets({ SURGEGATE_LAKE_KEY: LAKE_KEY });
  await expect(reconcile({ loaded, dataDir: site.dataDir, secrets })).rejects.toThrow(
    "the books were restored",
  );
});

it("keeps what it replaces, the secrets and the config in force", async () => {
  const site = storedSite();
  await site.backUp();
  writeFileSync(site.at("data/ledger.sqlite"), "corrupt");
  writeFileSync(site.at("surgegate.yaml"), "# newer\n", { flag: "a" });
  const { folder } = await site.restore();
  expect(readFileSync(join(folder, "replaced/ledger.sqlite"), "utf8")).toBe("corrupt");
  expect(readFileSync(site.at("surgegate.yaml"), "utf8")).toContain("# newer");
  expect(readFileSync(join(folder, "config/surgegate.yaml"), "utf8")).not.toContain("# newer");
  expect(existsSync(site.at("data/secrets/lake-key"))).toBe(true);
});

it("refuses a damaged or foreign file before it changes anything", async () => {
  const site = storedSite();
  await site.backUp();
  const good = readFileSync(site.archive);
  const edited = (from, to) =>
    gzipSync(Buffer.from(gunzipSync(good).toString("latin1").replace(from, to), "latin1"));
  const flipped = (at) => good.map((byte, index) => (index === at ? byte ^ 1 : byte));
  const tarred = await execa("tar", ["--create", "--gzip", "data"], {
    cwd: site.path,
    encoding: "buffer",
    stripFinalNewline: false,
  });
  const files = [
    [good.subarray(0, good.length >> 1), "is damaged"],
    [good.subarray(0, -4), /is damaged|is not a backup/],
    [flipped(good.length - 6), /is damaged|is not a backup/],
    [flipped(good.length >> 1), /is damaged|is not a backup/],
    ["", "is not a backup"],
    ["campaigns: {}", "is not a backup"],
    [tarred.stdout, "is not a backup"],
    [edited('"format": 1', '"format": 2'), "newer Surgegate"],
    [edited('"data/ledger.sqlite"', '"../../edger.sqlite"'), "is not a backup"],
    [edited('"data/ledger.sqlite"', '"data/ledger.sqlitX"'), "does not list"],
  ];
  const target = emptySite();
  for (const [content, message] of files) {
    writeFileSync(site.at("bad"), content);
    await expect(target.restore(site.at("bad"))).rejects.toThrow(message);
  }
  await expect(target.restore(site.at("absent"))).rejects.toThrow("no such file");
  expect(readdirSync(target.path)).toEqual([]);
});

it("refuses to write over another file, or to back up the wrong folder", async () => {
  const site = storedSite();
  writeFileSync(site.archive, "notes");
  await expect(site.backUp()).rejects.toThrow("is not a backup");
  rmSync(site.archive);
  await expect(commandsIn(site.path, site.at("art")).backUp()).rejects.toThrow("holds no books");
});

it("copies balanced books while they are written, and restores only once services have stopped", async () => {
  const site = await startInstallation({ budget: 100_000_000, maxUnbooked: 1_000_000 });
  let [isBackedUp, next] = [false, 1];
  const buying = (async () => {
    while (!isBackedUp) await site.buy(next++);
  })();
  const { exitCode, all } = await site.cli("backup", "backup.tar.gz");
  isBackedUp = true;
  await buying;
  expect(exitCode, all).toBe(0);
  const elsewhere = emptySite();
  const { loaded } = await elsewhere.restore(site.archive);
  const books = await openBooks({ config: loaded.config, dataDir: elsewhere.dataDir });
  onTestFinished(() => books.close());
  const config = { campaigns: loaded.config.campaigns };
  const verified = await verify(books.db, { config, secrets: new Secrets({}) });
  expect(verified.ok).toBe(true);
  expect(verified.campaigns.giveaway.granted).toBeGreaterThan(0);

  const refused = await site.cli("restore", "backup.tar.gz");
  expect([refused.exitCode, refused.stderr]).toEqual([1, expect.stringContaining("Stop it first")]);
  await site.stop();
  const other = storedSite();
  await other.backUp();
  await expect(site.restore(other.archive)).rejects.toThrow("another installation");

  writeFileSync(restoreMarkerIn(site.dataDir), "");
  await expect(site.start()).rejects.toThrow("has not finished");
  await site.restore();
  await site.start();
  await site.closed();
  expect((await site.status()).granted).toBe((next - 1) * 10_000);
});
