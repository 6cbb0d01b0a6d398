import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { readZengin } from "../read/bank/zengin.ts";
import { after, DAY, reconcileFixture, sale } from "../testing/fixture.ts";

const zengin = {
  accounts: "accounts.csv",
  clientCode: "1234567890",
  clientName: "PAY",
  bank: "0001",
  branch: "100",
  account: "1234567",
};
const HEADER = "Merchant ID;Bank;Branch;Account type;Account;Holder\n";

it("pays each merchant less the fee, and carries a debt or money with no account forward", async () => {
  const fixture = reconcileFixture({ payouts: { fee: "1.98%", zengin } });
  const night = async (day, rows) => {
    const dated = rows.map((row) => ({ ...row, paidAt: day }));
    fixture.platform(dated);
    for (const [merchant, own] of Map.groupBy(dated, (row) => row.merchantId))
      fixture.journal(own, undefined, merchant);
    const { payout } = await fixture.run(day);
    const read = (ending) =>
      readFileSync(
        join(
          fixture.payoutFolder,
          payout.files.findLast((name) => name.endsWith(ending)),
        ),
      );
    const { lines } = await readZengin(read(".zengin.txt"), { near: day });
    return {
      csv: read(".transfers.csv").toString().trim().split("\n").slice(1),
      bank: lines.map((it) => `${it.day} ${it.texts[1]} ${-it.amount}`),
    };
  };
  const [cafe, bar] = [{ merchantId: "cafe" }, { merchantId: "bar" }];

  fixture.write(
    "accounts.csv",
    `${HEADER}shop;5;20;普通;76543;しょっぷ\ncafe;0005;020;1;0000001;喫茶\nbar;5;20;current;2;BAR\n`,
  );
  const first = [
    sale("a", 10_000),
    sale("b", 5000, cafe),
    sale("old", -1000, bar),
    sale("usd", "12.50", { currency: "USD" }),
  ];
  expect(await night(DAY, first)).toEqual({
    csv: ["SG000001,shop,JPY,9802", "SG000001,shop,USD,12.26"],
    bank: [`${after(2)} ｼﾖﾂﾌﾟ 9802`],
  });
  expect(await fixture.cases()).toMatchObject([
    {
      class: "no_payout_account",
      amount: 4901,
      summary: expect.stringContaining("accounts.csv:3: holder"),
    },
  ]);

  fixture.write(
    "accounts.csv",
    `${HEADER}cafe;0005;020;1;0000001;キッサ\nbar;5;20;current;2;BAR\n`,
  );
  expect(await night(after(1), [sale("c", 3000, bar)])).toEqual({
    csv: ["SG000002,bar,JPY,1960", "SG000002,cafe,JPY,4901"],
    bank: [`${after(3)} BAR 1960`, `${after(3)} ｷﾂｻ 4901`],
  });
  expect(await fixture.open()).toEqual([]);
});
