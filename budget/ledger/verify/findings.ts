import { showMoney } from "../../../contracts/money.ts";

export interface Findings {
  /** Each is a fault. */
  problems: string[];
  /** What was not checked, or is odd but right. */
  notes: string[];
}

/** A problem, unless the two are the same. */
export function mismatch<Value extends number | string | null | undefined>(
  what: string,
  [one, oneSource]: [Value, string],
  [other, otherSource]: [Value, string],
): string[] {
  return one === other ? [] : [`${what} is ${one} in ${oneSource}, but ${other} in ${otherSource}`];
}

/** A problem, unless two sums of money are the same. */
export function moneyMismatch(
  what: string,
  currency: string,
  [one, oneSource]: [number, string],
  [other, otherSource]: [number, string],
): string[] {
  return mismatch(
    what,
    [showMoney(one, currency), oneSource],
    [showMoney(other, currency), otherSource],
  );
}
