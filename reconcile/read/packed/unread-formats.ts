// Recognises the formats that banks send and we do not read, so that the message can name them.
import { ReadError } from "../read-error.ts";

const ASK_THE_BANK = "ask the bank for camt.053 (ISO 20022 XML) or CSV";

/** Each pattern is tested on the start of the file, read as Latin-1. */
const FORMATS: [signature: RegExp, what: string, advice: string][] = [
  [/^\s*%PDF-/, "a PDF", ASK_THE_BANK],
  [
    // oxlint-disable-next-line no-control-regex
    /^\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1/,
    "an .xls workbook, or a workbook with a password",
    `save it as .xlsx or CSV with no password, or ${ASK_THE_BANK}`,
  ],
  [/(^|[\r\n]|\xbf|\{4:):20:[^]*[\r\n]:25P?:/, "an MT940 or MT942 statement", ASK_THE_BANK],
  [
    /^(\xef\xbb\xbf)?\s*01,[^,]*,[^,]*,\d{6},\d{0,4},[^]*[\r\n/]02,/,
    "a BAI2 statement",
    ASK_THE_BANK,
  ],
  [/^\s*OFXHEADER:|<\?OFX /, "an OFX statement", ASK_THE_BANK],
  [/^PK[^]{28}mimetypeapplication\/vnd\.oasis/, "an OpenDocument file", "save it as .xlsx or CSV"],
  [
    /^(\xef\xbb\xbf)?\s*(<\?xml[^>]*>\s*)?<(!doctype html|html|table|\?mso-application)\b/i,
    "a web page or an XML spreadsheet, as some .xls files are",
    `save it as .xlsx or CSV, or ${ASK_THE_BANK}`,
  ],
  [
    // oxlint-disable-next-line no-control-regex
    /^(7z\xbc\xaf|Rar!|BZh\d1AY)|^[^]{257}ustar *\0/,
    "a tar, 7z, RAR or bzip2 archive",
    "use .zip or .gz",
  ],
];

export function refuseUnreadFormat(start: Buffer): void {
  const text = start.toString("latin1");
  const [, what, advice] = FORMATS.find(([signature]) => signature.test(text)) ?? [];
  if (what !== undefined) throw new ReadError(`this is ${what}, which is not read; ${advice}`);
}
