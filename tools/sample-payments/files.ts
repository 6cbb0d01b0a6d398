// Writes a sample day as the files that the platform, the banks and the merchants would send.
import { copyFile, mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import iconv from "iconv-lite";
import { addDays, clockAt, dayAt } from "../../reconcile/index.ts";
import type { SampleDay, Line, Method, Sale } from "./sample-day.ts";
import { accountStatement, debitResults, transferNotices } from "./zengin-files.ts";

export const TIME_ZONE = "Asia/Tokyo";

/** A line, with the sale that it is of. */
type Entry = Line & { sale: Sale };
type Files = Record<string, string | Buffer>;

function entries(
  sample: SampleDay,
  side: "platform" | "journal" | "bank",
  method?: Method,
): Entry[] {
  const sales = sample.sales.filter((sale) => sale.method === (method ?? sale.method));
  return sales.flatMap((sale) => sale[side].map((line) => ({ ...line, sale })));
}

const timeOf = ({ sale }: Entry): string => clockAt(Date.parse(sale.payment.paidAt), TIME_ZONE);
const journalDayOf = ({ journalDay, payment }: Sale): string =>
  journalDay ?? dayAt(Date.parse(payment.paidAt), TIME_ZONE);
const total = (lines: { amount: number }[]): number =>
  lines.reduce((sum, it) => sum + it.amount, 0);
const digits = (value: number, width: number): string => String(value).padStart(width, "0");

function csv(rows: (string | number | undefined)[][]): string {
  const cell = (value: string | number = ""): string =>
    /[",]/.test(String(value)) ? `"${String(value).replaceAll('"', '""')}"` : String(value);
  return rows.map((row) => `${row.map((value) => cell(value)).join(",")}\r\n`).join("");
}

function platformExport(sample: SampleDay): Files {
  const header =
    "transaction_sn user_id merchant_id amount paid_at method bank_reference campaign reward_outcome reward_amount";
  const rows = entries(sample, "platform").map(({ id, merchantId, amount, sale }) => {
    const { userId, paidAt, campaign, rewardOutcome, rewardAmount } = sale.payment;
    const reference = sale.method === "debit" ? sale.customerNumber : "";
    const answer = amount > 0 ? [campaign, rewardOutcome, rewardAmount] : ["", "", ""];
    return [id, userId, merchantId, amount, paidAt, sale.method, reference, ...answer];
  });
  return { [`platform/${sample.day}.csv`]: csv([header.split(" "), ...rows]) };
}

/** As a Japanese till saves it: Shift_JIS, a title, yen signs, cash sales too, and a totals row. */
function tillJournal(day: string, lines: Entry[], isCutOff: boolean): Buffer {
  const yen = (amount: number): string =>
    `${amount < 0 ? "-" : ""}￥${Math.abs(amount).toLocaleString("en")}`;
  const rows = lines.map((it) => [
    timeOf(it).replaceAll("-", "/"),
    "アプリ",
    it.id,
    yen(it.amount),
  ]);
  const cash = [`${day.replaceAll("-", "/")} 9:00`, "現金", "", yen(500)];
  const totals = isCutOff ? [] : [["合計", "", "", yen(total(lines) + 500)]];
  const text = csv([
    ["取引履歴"],
    [],
    ["取引日時", "支払方法", "決済番号", "金額"],
    cash,
    ...rows,
    ...totals,
  ]);
  return iconv.encode(text, "shift_jis");
}

function payPayExport(lines: Entry[]): string {
  const header = ["取引番号", "加盟店ID", "取引ステータス", "取引日時", "取引金額", "支払い詳細"];
  const rows = lines.map((it) => {
    const [status, time] = [
      it.amount < 0 ? "返金完了" : "取引完了",
      timeOf(it).replaceAll("-", "/"),
    ];
    return [
      it.id,
      it.merchantId,
      status,
      time,
      it.amount,
      `[{"method":"残高","amount":${it.amount}}]`,
    ];
  });
  return `\ufeff${csv([header, ...rows])}`;
}

/** Merchants whose ids start with `online` send PayPay's export. The others have a till. */
function journals(sample: SampleDay): Files {
  const files: Files = {};
  const all = entries(sample, "journal");
  const merchants = new Set([
    ...sample.sales.map((it) => it.payment.merchantId),
    ...all.map((it) => it.merchantId),
  ]);
  const days = new Set(sample.sales.map(journalDayOf));
  for (const merchant of merchants) {
    const isCutOff = sample.merchantsWithBrokenJournal.has(merchant);
    for (const day of isCutOff ? [sample.day] : days) {
      const lines = all.filter((it) => it.merchantId === merchant && journalDayOf(it.sale) === day);
      if (merchant.startsWith("online")) {
        files[`paypay/${merchant}-${day}.csv`] = payPayExport(lines);
        files[`paypay/${merchant}-${day}.csv.control`] = JSON.stringify({
          day,
          records: lines.length,
          merchants: [merchant],
        });
      } else {
        files[`pos/${merchant}/${day}.csv`] = tillJournal(day, lines, isCutOff);
      }
    }
  }
  return files;
}

/** A layout of our own making, since acquirers' layouts are not public. */
function acquirerList(sample: SampleDay): Files {
  const lines = entries(sample, "bank", "card");
  const records = lines.map((it) => {
    const money = `${it.amount < 0 ? "R" : "S"}${digits(Math.abs(it.amount), 10)}${digits(it.fee ?? 0, 8)}`;
    return `D${it.id.padEnd(64)}${timeOf(it).replace(/\D/g, "")}${money}${it.sale.batch.padEnd(20)}`;
  });
  const trailer = `T${digits(lines.length, 8)}${digits(Math.abs(total(lines)), 12)}`;
  return { [`acquirer/${sample.day}.dat`]: ["HCARD", ...records, trailer, ""].join("\n") };
}

/** The deposits come twice, as banks send them: in a notice, and in the statement. */
function deposits(sample: SampleDay, opening: number): { files: Files; closing: number } {
  const batches = Map.groupBy(entries(sample, "bank", "card"), (it) => it.sale.batch);
  const movements = [...batches].flatMap(([reference, lines]) => {
    const error = sample.depositErrors.get(reference);
    const net = lines.reduce((sum, it) => sum + it.amount - (it.fee ?? 0), 0);
    return error === null ? [] : [{ reference, amount: net + (error ?? 0) }];
  });
  const all = [...movements, ...sample.otherBankLines];
  const files = {
    [`bank/notices-${sample.day}.txt`]: transferNotices(sample.day, movements),
    [`bank/statement-${sample.day}.txt`]: accountStatement(sample.day, opening, all),
  };
  const before = addDays(sample.day, -2);
  if (sample.lacksStatement)
    files[`bank/statement-${before}.txt`] = accountStatement(before, opening - 5000, []);
  return { files, closing: opening + total(all) };
}

function directDebits(sample: SampleDay): Files {
  const lines = entries(sample, "bank", "debit").map((it) => ({
    ...it,
    reference: it.sale.customerNumber,
  }));
  const [collected, failed] = [
    lines.filter((it) => !it.hasFailed),
    lines.filter((it) => it.hasFailed),
  ];
  return { [`bank/debits-${sample.day}.txt`]: debitResults(sample.day, collected, failed) };
}

function transfers(sample: SampleDay): Files {
  const entry = ({ id, amount }: Entry): string =>
    `<Ntry><Amt Ccy="JPY">${Math.abs(amount)}</Amt><CdtDbtInd>${amount < 0 ? "DBIT" : "CRDT"}</CdtDbtInd>` +
    `<Sts>BOOK</Sts><BookgDt><Dt>${sample.day}</Dt></BookgDt>` +
    `<NtryDtls><TxDtls><Refs><EndToEndId>${id}</EndToEndId></Refs></TxDtls></NtryDtls></Ntry>`;
  const lines = [
    '<?xml version="1.0" encoding="UTF-8"?>',
    '<Document xmlns="urn:iso:std:iso:20022:tech:xsd:camt.054.001.02"><BkToCstmrDbtCdtNtfctn><Ntfctn>',
    // Only a notice whose period is the whole day shows that a transfer which it lacks is missing.
    `<FrToDt><FrDtTm>${sample.day}T00:00:00</FrDtTm><ToDtTm>${sample.day}T23:59:59</ToDtTm></FrToDt>`,
    "<Acct><Id><Othr><Id>2345678</Id></Othr></Id></Acct>",
    ...entries(sample, "bank", "transfer").map(entry),
    "</Ntfctn></BkToCstmrDbtCdtNtfctn></Document>",
  ];
  return { [`zedi/${sample.day}.xml`]: lines.join("\n") };
}

function accounts(sample: SampleDay): Files {
  const merchants = new Set(sample.sales.map((sale) => sale.payment.merchantId));
  const rows = [...merchants.difference(sample.merchantsWithoutAccount)]
    .sort()
    .map((merchant, index) => [
      merchant,
      "0005",
      "200",
      "ordinary",
      digits(index + 1, 7),
      "カ）テストショップ",
    ]);
  return {
    "accounts.csv": csv([
      ["merchant_id", "bank", "branch", "account_type", "account", "holder"],
      ...rows,
    ]),
  };
}

async function writeFiles(folder: string, files: Files): Promise<void> {
  for (const [name, content] of Object.entries(files)) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), content);
  }
}

/** Writes the files, and returns the bank account's closing balance. */
export async function writeDayFiles(
  folder: string,
  sample: SampleDay,
  opening = 1_000_000,
): Promise<number> {
  const { files, closing } = deposits(sample, opening);
  const others = [platformExport, journals, acquirerList, directDebits, transfers, accounts];
  for (const each of [files, ...others.map((render) => render(sample))])
    await writeFiles(folder, each);
  const statement = join(folder, `bank/statement-${sample.day}`);
  await copyFile(`${statement}.txt`, `${statement}_resent.txt`);
  return closing;
}
