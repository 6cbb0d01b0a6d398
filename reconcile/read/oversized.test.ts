import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, it } from "vitest";
import { stringify } from "yaml";
import { packageFile } from "../../service/package-file.ts";
import { DAY, reconcileFixture, sale, SOURCES } from "../testing/fixture.ts";

const MB = 1_000_000;
const repeated = (text, bytes) => text.repeat(bytes / text.length);

it("refuses files that would exhaust time or memory, and reconciles the rest", async () => {
  const fixture = reconcileFixture({
    sources: { ...SOURCES, camt: { format: "camt", files: "camt/*" } },
  });
  fixture.platform([sale("a", 100)]);
  fixture.journal([sale("a", 100)]);
  fixture.write("camt/flat", `<Document>${repeated("<a/>", 60 * MB)}</Document>`);
  fixture.write("camt/blank", `<Document>${repeated("\n", 5 * MB)}</Document>`);
  fixture.write("camt/documents", repeated('<?xml version="1.0"?><a/>', 3 * MB));
  fixture.write("bank/short-lines", `10300000000000\n${repeated("2\n", 6 * MB)}`);
  const keys = (count) => Array.from({ length: count }, (_, index) => `k${index}: 1\n`).join("");
  const controls = {
    large: keys(100_000),
    keys: keys(20_000),
    deep: repeated("[", 20_000),
  };
  for (const [name, text] of Object.entries(controls)) {
    fixture.write(`pos/${name}/1.csv`, "transactionSn,amount,paidAt\n");
    fixture.write(`pos/${name}/1.csv.control`, text);
  }
  symlinkSync("loop", join(fixture.folder, "camt/loop"));
  // This one is valid, and declares 14 million merchant-days complete.
  const merchants = Array.from({ length: 40_000 }, (_, index) => index).join(",");
  fixture.write("pos/mall/1.csv", "transactionSn,amount,paidAt\n");
  fixture.write(
    "pos/mall/1.csv.control",
    `{ day: 2026-01-01, through: 2026-12-31, records: 0, merchants: [${merchants}] }`,
  );

  fixture.write("surgegate.yaml", stringify(fixture.input));
  const command = [packageFile("bin/surgegate.js"), "reconcile", "--day", DAY, "--data", "data"];
  await execa(process.execPath, ["--max-old-space-size=512", ...command], {
    cwd: fixture.folder,
    env: fixture.environment,
  });

  expect(fixture.paid()).toEqual(["a 100"]);
  const causes = Object.fromEntries((await fixture.cases()).map((it) => [it.subject, it.summary]));
  expect(causes).toEqual({
    "camt/flat": expect.stringContaining("more than 500,000 elements inside one element"),
    "camt/blank": expect.stringContaining("characters in one tag or text"),
    "camt/documents": expect.stringContaining("more than 100,000 documents"),
    "camt/loop": expect.stringContaining("cannot open it (ELOOP)"),
    "bank/short-lines": expect.stringContaining("up to 2,500,000 records"),
    "pos/large/1.csv": expect.stringContaining("a control file may have 256 KB"),
    "pos/keys/1.csv": expect.stringContaining("cannot be read"),
    "pos/deep/1.csv": expect.stringContaining("nested too deeply"),
  });
});
