import { readFileSync } from "node:fs";
import { join } from "node:path";
import iconv from "iconv-lite";
import { expect, it } from "vitest";
import { parse } from "yaml";
import { reconcileSchema } from "../../contracts/config/reconcile.ts";
import { packageFile } from "../../service/package-file.ts";
import { reconcileFixture } from "../testing/fixture.ts";
import { inspectFile } from "./inspect/inspect.ts";

function examplesIn(page) {
  const text = readFileSync(packageFile(`docs/${page}`), "utf8");
  return Array.from(text.matchAll(/```yaml\n(.*?)```/gs), ([, yaml]) => parse(yaml));
}

it("takes the set-up that the docs give", () => {
  const sections = examplesIn("guides/reconciliation.md").map((it) =>
    reconcileSchema.parse(it.reconcile),
  );
  expect(sections).toMatchObject([{ payouts: { feePpm: 19_800 } }, { lake: { s3: {} } }]);
});

it("reads a till's and an acquirer's file by the docs' mappings", async () => {
  const fixture = reconcileFixture();
  const pages = [
    "workbooks-and-archives",
    "bank-files",
    "processor-reports",
    "reconciliation-sources",
  ];
  const sources = Object.assign({}, ...pages.flatMap((page) => examplesIn(`reference/${page}.md`)));
  const inspect = (source, lines) => {
    const name = fixture.write(source, iconv.encode(lines.join("\r\n"), "shift_jis"));
    return inspectFile(join(fixture.folder, name), {
      config: reconcileSchema.parse({ sources }),
      source,
    });
  };

  const till = [
    "取引ID,取引日時,取引区分,取消区分,合計,支払方法",
    "1,2026/12/30 10:00:00,1,0,1200,アプリ",
    "2,2026/12/30 10:01:00,1,1,30,アプリ",
    "3,2026/12/30 10:02:00,1,0,400,現金",
    "4,2026/12/30 10:03:00,2,0,5000,アプリ",
  ];
  expect(await inspect("tills", till)).toMatchObject({ records: 4, credits: { JPY: 1200 } });

  const sale = ["D", "1".repeat(20), "20261230100000", "S", "0000001200", "00000038", "B1"].join(
    "",
  );
  expect(await inspect("acquirer", ["H", sale, "T00000001000000001200"])).toMatchObject({
    credits: { JPY: 1200 },
    fees: { JPY: 38 },
    failures: [],
  });
});
