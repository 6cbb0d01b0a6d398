// Adds up money, which is always an integer in the currency's minor unit.

/** Totals by currency code. */
export type Sums = Record<string, number>;

export function addTo(sums: Sums, currency: string, amount: number): void {
  sums[currency] = (sums[currency] ?? 0) + amount;
}

export function sumOf(amounts: readonly number[]): number {
  return amounts.reduce((sum, amount) => sum + amount, 0);
}

export function sumsOf(items: readonly { currency: string; amount: number }[]): Sums {
  const sums: Sums = {};
  for (const { currency, amount } of items) addTo(sums, currency, amount);
  return sums;
}
