// The currencies of ISO 4217 and their minor units, from the list published on 1 January 2026.
// Intl's figures are for display and differ for some: it shows IQD and HUF with no decimals.
// Codes with no minor unit, such as XAU (gold) and XXX (no currency), are left out.
const codes = (list: string): string[] => list.trim().split(/\s+/);

export const WHOLE_CURRENCIES = codes(
  "BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX UYI VND VUV XAF XOF XPF",
);
const HUNDREDTH_CURRENCIES = codes(`
  AED AFN ALL AMD AOA ARS AUD AWG AZN BAM BBD BDT BMD BND BOB BOV BRL BSD BTN BWP BYN BZD CAD CDF
  CHE CHF CHW CNY COP COU CRC CUP CVE CZK DKK DOP DZD EGP ERN ETB EUR FJD FKP GBP GEL GHS GIP GMD
  GTQ GYD HKD HNL HTG HUF IDR ILS INR IRR JMD KES KGS KHR KPW KYD KZT LAK LBP LKR LRD LSL MAD MDL
  MGA MKD MMK MNT MOP MRU MUR MVR MWK MXN MXV MYR MZN NAD NGN NIO NOK NPR NZD PAB PEN PGK PHP PKR
  PLN QAR RON RSD RUB SAR SBD SCR SDG SEK SGD SHP SLE SOS SRD SSP STN SVC SYP SZL THB TJS TMT TOP
  TRY TTD TWD TZS UAH USD USN UYU UZS VED VES WST XAD XCD XCG YER ZAR ZMW ZWG`);
export const THOUSANDTH_CURRENCIES = codes("BHD IQD JOD KWD LYD OMR TND");
export const TEN_THOUSANDTH_CURRENCIES = codes("CLF UYW");

const DECIMALS = new Map([
  ...WHOLE_CURRENCIES.map((code) => [code, 0] as const),
  ...HUNDREDTH_CURRENCIES.map((code) => [code, 2] as const),
  ...THOUSANDTH_CURRENCIES.map((code) => [code, 3] as const),
  ...TEN_THOUSANDTH_CURRENCIES.map((code) => [code, 4] as const),
]);

export const CURRENCIES = [...DECIMALS.keys()];

export function isCurrency(code: string): boolean {
  return DECIMALS.has(code);
}

/**
 * How many decimal places the currency's minor unit is. A code that ISO does not list can still come
 * from a merchant's file or from stored books, and is read with two.
 */
export function decimalsOf(currency: string): number {
  return DECIMALS.get(currency) ?? 2;
}
