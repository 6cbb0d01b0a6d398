import { join } from "node:path";
import type { ReconcileInput } from "../../contracts/config/reconcile.ts";
import { CARD_FEE } from "./sample-day.ts";

/** The `reconcile:` section that reads the generated files. Anything missing is overdue at once. */
export function reconcileSection(folder: string): ReconcileInput {
  const at = (pattern: string): string => join(folder, pattern);
  return {
    at: "never",
    journalWithin: "0d",
    clockSkew: "0s",
    reversals: { maxCount: 3, maxSum: 100_000_000 },
    methods: {
      card: { bank: "bank", settlesWithin: "0d", fee: CARD_FEE },
      debit: { bank: "bank", settlesWithin: "0d" },
      transfer: { bank: "zedi", settlesWithin: "0d" },
    },
    payouts: {
      zengin: {
        accounts: at("accounts.csv"),
        clientCode: "1234567890",
        clientName: "カ）サージペイ",
        bank: "0001",
        branch: "100",
        account: "1234567",
      },
    },
    sources: {
      payments: { side: "platform", format: "csv", files: at("platform/*.csv") },
      bank: { format: "zengin", files: at("bank/*.txt") },
      zedi: { format: "camt", files: at("zedi/{day}.xml") },
      acquirer: {
        side: "bank",
        format: "fixed",
        files: at("acquirer/*.dat"),
        recordLength: 118,
        dataPrefix: "D",
        skipPrefixes: ["H"],
        trailer: { prefix: "T", count: "1+8", total: "9+12" },
        columns: {
          transactionSn: "1+64",
          paidAt: "65+14",
          kind: "79+1",
          amount: "80+10",
          fee: "90+8",
          batch: "98+20",
        },
        kinds: { sale: "S", refund: "R" },
      },
      tills: {
        side: "merchant",
        format: "csv",
        files: at("pos/{merchant}/{day}.csv"),
        encoding: "shift_jis",
        columns: { transactionSn: "決済番号", paidAt: "取引日時", amount: "金額" },
        only: { 支払方法: "アプリ" },
        totalsRow: "合計",
      },
      paypay: { side: "merchant", format: "paypay", files: at("paypay/*.csv") },
    },
  };
}
