// Reads what the sheets of an .xlsx workbook share: their names, strings and number formats.
//
// No library that reads whole workbooks keeps long ids exact within a size limit. ExcelJS 4.4 passes
// every number through parseFloat. read-excel-file 9.3 can keep a number's digits, but it unpacks the
// whole archive in memory with no limit. So this uses one library each for the archive (yauzl), the
// XML (saxes) and the number formats (numfmt).
import { posix } from "node:path";
import { ReadError } from "../read-error.ts";
import { type NumberStyle, numberStyle } from "./cell-text.ts";
import { type ClosedElement, parseWhole } from "./workbook-xml.ts";
import type { Zip } from "./zip.ts";

export const WORKBOOK_FILE = "xl/workbook.xml";

/** Every sheet refers to the shared strings by number, so they have to stay in memory. */
const MAX_STRINGS = 10_000_000;
const MAX_STRING_CHARS = 256 << 20;
/** Excel itself allows about 65,000 styles. */
const MAX_DEFINITIONS = 100_000;

export interface Workbook {
  /** The visible sheets, each with its file in the archive. */
  sheets: { name: string; file: string }[];
  strings: string[];
  styles: NumberStyle[];
  epochMs: number;
}

/** The text that an element adds to a string. Japanese workbooks add a reading, which is left out. */
export function stringPart({ name, parent, text }: ClosedElement): string {
  if (name !== "t" || parent?.name === "rPh") return "";
  return text.replace(/_x([\dA-F]{4})_/gi, (_, code: string) =>
    String.fromCharCode(Number.parseInt(code, 16)),
  );
}

async function elementsIn(zip: Zip, file: string, names: string[]): Promise<ClosedElement[]> {
  const found: ClosedElement[] = [];
  await parseWhole(zip, file, (element) => {
    if (names.includes(element.name)) found.push(element);
    if (found.length > MAX_DEFINITIONS) {
      throw new ReadError("the workbook has too many sheets or styles; save it as CSV");
    }
  });
  return found;
}

async function readStrings(zip: Zip, file: string): Promise<string[]> {
  const strings: string[] = [];
  let text = "";
  let chars = 0;
  await parseWhole(zip, file, (element) => {
    const part = stringPart(element);
    text += part;
    chars += part.length;
    if (chars > MAX_STRING_CHARS || strings.length > MAX_STRINGS) {
      throw new ReadError("the workbook has too much text; split it, or save it as CSV");
    }
    if (element.name !== "si") return;
    strings.push(text);
    text = "";
  });
  return strings;
}

async function readStyles(zip: Zip, file: string): Promise<NumberStyle[]> {
  const elements = await elementsIn(zip, file, ["numFmt", "xf"]);
  const inside = (parent: string): ClosedElement["attributes"][] =>
    elements.filter((it) => it.parent?.name === parent).map((it) => it.attributes);
  const codes = new Map(inside("numFmts").map((it) => [it.numFmtId, it.formatCode]));
  return inside("cellXfs").map((it) => numberStyle(Number(it.numFmtId), codes.get(it.numFmtId)));
}

export async function readWorkbook(zip: Zip): Promise<Workbook> {
  const relationships = await elementsIn(zip, "xl/_rels/workbook.xml.rels", ["Relationship"]);
  const files = relationships.map(({ attributes: { Id, Type = "", Target = "" } }) => ({
    id: Id,
    type: posix.basename(Type),
    file: posix.resolve("/xl", Target).slice(1),
  }));
  const worksheets = new Map(
    files.filter((it) => it.type === "worksheet").map((it) => [it.id, it.file]),
  );
  const elements = await elementsIn(zip, WORKBOOK_FILE, ["sheet", "workbookPr"]);
  const sheets = elements.flatMap(({ attributes }) => {
    const id = Object.keys(attributes).find((name) => name.endsWith(":id"));
    const file = worksheets.get(attributes[id ?? ""]);
    const { name = "", state = "visible" } = attributes;
    return file === undefined || state !== "visible" ? [] : [{ name, file }];
  });
  const isFrom1904 = elements.some((it) => /^(1|true)$/.test(it.attributes.date1904 ?? ""));
  const [strings, styles] = ["sharedStrings", "styles"].map(
    (type) => files.find((it) => it.type === type)?.file,
  );
  return {
    sheets,
    strings: strings === undefined ? [] : await readStrings(zip, strings),
    styles: styles === undefined ? [] : await readStyles(zip, styles),
    epochMs: isFrom1904 ? Date.UTC(1904, 0, 1) : Date.UTC(1899, 11, 30),
  };
}
