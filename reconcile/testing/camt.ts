// Small camt documents, written for these tests.
const amount = (value, currency = "JPY") =>
  `<Amt Ccy="${currency}">${String(value).replace("-", "")}</Amt>`;
const direction = (value) =>
  `<CdtDbtInd>${String(value).startsWith("-") ? "DBIT" : "CRDT"}</CdtDbtInd>`;

export const charge = (value) => `<Chrgs>${amount(value)}</Chrgs>`;

export const detail = (reference, value, more = "") =>
  `<TxDtls><Refs><EndToEndId>${reference}</EndToEndId></Refs>` +
  `${value === undefined ? "" : `<AmtDtls><TxAmt>${amount(value)}</TxAmt></AmtDtls>`}${more}</TxDtls>`;

export function entry(value, details = [], options = {}) {
  const { status = "BOOK", date = "<Dt>2026-12-01</Dt>", currency, more = "" } = options;
  return (
    `<Ntry>${amount(value, currency)}${direction(value)}<Sts>${status}</Sts><BookgDt>${date}</BookgDt>` +
    `${more}<NtryDtls>${details.join("")}</NtryDtls></Ntry>`
  );
}

export const balance = (code, value) =>
  `<Bal><Tp><CdOrPrtry><Cd>${code}</Cd></CdOrPrtry></Tp>${amount(value)}${direction(value)}</Bal>`;

const NAMES = {
  "052": ["BkToCstmrAcctRpt", "Rpt"],
  "053": ["BkToCstmrStmt", "Stmt"],
  "054": ["BkToCstmrDbtCdtNtfctn", "Ntfctn"],
};

/** Each block is a list of its entries and balances. */
export function camt(type, ...blocks) {
  const [message, block] = NAMES[type];
  const account = "<Acct><Id><Othr><Id>42</Id></Othr></Id></Acct>";
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<Document xmlns="urn:iso:std:iso:20022:tech:xsd:camt.${type}.001.02"><${message}>`,
    ...blocks.flatMap((parts) => [`<${block}>${account}`, ...parts, `</${block}>`]),
    `</${message}></Document>\n`,
  ].join("\n");
}
