import { expect, it } from "vitest";
import { readZengin } from "../read/bank/zengin.ts";
import { bankName } from "../../contracts/bank-names.ts";
import { nextBankDay, transferFile } from "./zengin-transfer-file.ts";

const payer = {
  clientCode: "1234567890",
  clientName: "カ）サージペイ",
  bank: "0001",
  branch: "100",
  accountType: "current",
  account: "1234567",
};
const account = { bank: "0005", branch: "020", type: "1", number: "0076543", holder: "ﾔﾏﾀﾞ" };

it("puts every field at its offset", () => {
  const text = new TextDecoder("shift_jis").decode(
    transferFile(payer, "2026-12-02", "SG000001", [{ account, amount: 1500 }]),
  );
  const [header, data, trailer, end, rest] = text.split("\r\n");
  const cut = (record, ...spans) =>
    spans.map(([offset, width]) => record.slice(offset, offset + width).trimEnd());

  expect([header, data, trailer, end, rest].map((record) => record.length)).toEqual([
    120, 120, 120, 120, 0,
  ]);
  expect(
    cut(header, [0, 4], [4, 10], [14, 40], [54, 4], [58, 4], [77, 3], [95, 1], [96, 7]),
  ).toEqual(["1210", "1234567890", "ｶ)ｻ-ｼﾞﾍﾟｲ", "1202", "0001", "100", "2", "1234567"]);
  expect(
    cut(data, [0, 1], [1, 4], [20, 3], [42, 1], [43, 7], [50, 30], [80, 10], [91, 20], [111, 2]),
  ).toEqual(["2", "0005", "020", "1", "0076543", "ﾔﾏﾀﾞ", "0000001500", "SG000001", "7Y"]);
  expect([trailer.trimEnd(), end.trimEnd()]).toEqual(["8000001000000001500", "9"]);
});

it("splits what no one line or batch can hold", async () => {
  const amount = 1_234_567_890_123;
  const file = await readZengin(transferFile(payer, "2026-12-02", "SG1", [{ account, amount }]), {
    near: "2026-12-01",
  });
  expect(file).toMatchObject({
    format: "zengin-21",
    records: 124,
    debits: { JPY: amount },
    failures: [],
  });
  expect(file.days).toHaveLength(2);
});

it.each([
  ["2026-12-01", "2026-12-02"],
  ["2026-12-04", "2026-12-07"],
  ["2026-12-30", "2027-01-04"],
  ["2026-09-18", "2026-09-24"],
])("after %s, banks next open on %s", (day, next) => {
  expect(nextBankDay(day)).toBe(next);
});

it.each([
  ["ヴィッツ・しょっぷ（ｶ", 30, "ｳﾞｲﾂﾂ.ｼﾖﾂﾌﾟ(ｶ"],
  ["ａｂｃ　ｺｰﾋｰをの", 30, "ABC ｺ-ﾋ-ｵﾉ"],
  ["アイガ", 3, "ｱｲ"],
  ["山田", 30, undefined],
  ["A?B", 30, undefined],
  ["", 30, undefined],
])("writes the name %j in %i bytes as %j", (name, bytes, written) => {
  expect(bankName(name, bytes)).toBe(written);
});
