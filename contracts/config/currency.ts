// A currency in the config, and what to say when it is not an ISO 4217 code.
import { distance } from "fastest-levenshtein";
import { z } from "zod";
import { CURRENCIES, isCurrency } from "../currencies.ts";

/** Names, signs, and country, market and former codes that people write for a currency. */
const OTHER_NAMES: Record<string, string[]> = {
  USD: ["$", "US$", "US", "USA", "DOL", "DOLLAR", "DOLLARS"],
  EUR: ["€", "EURO", "EUROS"],
  JPY: ["¥", "円", "YEN", "JPN", "JAP"],
  GBP: ["£", "UKP", "STG", "POUND", "POUNDS"],
  CNY: ["元", "RMB", "CNH", "CHN", "YUAN"],
  AUD: ["AUS"],
  CAD: ["CAN", "CDN"],
  CHF: ["SFR"],
  INR: ["₹", "IND", "RUPEE"],
  KRW: ["₩", "WON", "KOR"],
  TWD: ["NT$", "NTD"],
  MXN: ["MEX", "MXP"],
  BRL: ["R$", "BRA", "REAL"],
  ILS: ["₪", "NIS"],
  THB: ["฿", "BAHT"],
  RUB: ["RUR"],
  TRY: ["TL", "TRL", "YTL"],
  PLN: ["PLZ"],
  XCG: ["ANG"],
};

const sortedLetters = (code: string): string => code.split("").sort().join("");

/** The code that was most likely meant. Of several that are as near, a widely used one wins. */
export function likelyCurrency(written: string): string | undefined {
  const text = written.normalize("NFKC").trim().toUpperCase();
  if (isCurrency(text)) return text;
  const widelyUsed = Object.keys(OTHER_NAMES);
  const candidates = [...widelyUsed, ...CURRENCIES];
  return (
    widelyUsed.find((code) => OTHER_NAMES[code]?.includes(text)) ??
    candidates.find((code) => sortedLetters(code) === sortedLetters(text)) ??
    candidates.find((code) => distance(code, text) === 1)
  );
}

export function correctionCommand(wrong: string, right: string): string {
  return `"surgegate ledger correct-currency ${wrong} ${right}"`;
}

/** Says how to go on when the config's currency is not the one that a campaign is booked in. */
export function currencyMismatch(
  campaign: string,
  booked: string | undefined,
  configured: string,
): string {
  const fact = `${campaign} is booked in ${booked ?? "another currency"}, but the config says ${configured}`;
  if (booked === undefined || isCurrency(booked)) {
    return `${fact}. Change it back, and for ${configured} add a campaign of another name.`;
  }
  return `${fact}. Run ${correctionCommand(booked, configured)}.`;
}

/** Says why `written` is refused, and how to go on. */
export function notACurrency(written: string): string {
  const likely = likelyCurrency(written);
  const advice = likely === undefined ? "expected one such as JPY." : `did you mean "${likely}"?`;
  const refusal = `"${written}" is not the ISO 4217 code of a currency in use; ${advice}`;
  // Release 0.1.0 took any three capitals, so only those can have been stored.
  if (!/^[A-Z]{3}$/.test(written)) return refusal;
  const command = correctionCommand(written, likely ?? "CODE");
  return `${refusal} If money is already stored under ${written}, correct this file and then run ${command}`;
}

export const currencyCode = z
  .string({ error: "expected an ISO 4217 currency code, such as JPY" })
  .refine(isCurrency, { error: ({ input }) => notACurrency(String(input)) })
  .meta({ pattern: "^[A-Z]{3}$" });
