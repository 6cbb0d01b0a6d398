// ISO 4217. Intl's figures are for display, and differ for some currencies.
export const WHOLE_CURRENCIES =
  "BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX VND VUV XAF XOF XPF".split(" ");
export const THOUSANDTH_CURRENCIES = "BHD IQD JOD KWD LYD OMR TND".split(" ");

/** How many decimal places the currency's minor unit is. */
export function decimalsOf(currency: string): number {
  if (WHOLE_CURRENCIES.includes(currency)) return 0;
  return THOUSANDTH_CURRENCIES.includes(currency) ? 3 : 2;
}
