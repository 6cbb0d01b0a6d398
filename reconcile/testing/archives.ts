// Zip archives and small workbooks, written for these tests.
import { crc32, deflateRawSync } from "node:zlib";

function littleEndian(...fields) {
  return Buffer.concat(
    fields.map(([bytes, value]) => {
      const buffer = Buffer.alloc(bytes);
      buffer.writeUIntLE(value, 0, bytes);
      return buffer;
    }),
  );
}

/** `declaredSize` makes the archive lie about the size of its files. */
export function zip(files, declaredSize) {
  const [bodies, directory] = [[], []];
  let offset = 0;
  for (const [name, content] of Object.entries(files)) {
    const [path, bytes] = [Buffer.from(name), Buffer.from(content)];
    const packed = deflateRawSync(bytes, { level: 1 });
    const sizes = [
      [4, crc32(bytes)],
      [4, packed.length],
      [4, declaredSize ?? bytes.length],
    ];
    const shared = littleEndian(
      [2, 20],
      [2, 0x800],
      [2, 8],
      [4, 0],
      ...sizes,
      [2, path.length],
      [2, 0],
    );
    const body = Buffer.concat([littleEndian([4, 0x04034b50]), shared, path, packed]);
    const location = littleEndian([6, 0], [4, 0], [4, offset]);
    directory.push(Buffer.concat([littleEndian([4, 0x02014b50], [2, 20]), shared, location, path]));
    bodies.push(body);
    offset += body.length;
  }
  const [listing, count] = [Buffer.concat(directory), [2, directory.length]];
  const end = littleEndian(
    [4, 0x06054b50],
    [4, 0],
    count,
    count,
    [4, listing.length],
    [4, offset],
    [2, 0],
  );
  return Buffer.concat([...bodies, listing, end]);
}

export const numberCell = (stored, style = 0) => `<c s="${style}"><v>${stored}</v></c>`;

/** Style 1 is a date and time, and style 2 pads to six digits. A cell is text unless it is XML. */
export function workbook(sheets, { from1904 = false, strings = "" } = {}) {
  const cell = (it) => (it.startsWith("<") ? it : `<c t="inlineStr"><is><t>${it}</t></is></c>`);
  const sheetXml = (rows) =>
    `<worksheet><sheetData>${rows.map((row) => `<row>${row.map(cell).join("")}</row>`).join("")}</sheetData></worksheet>`;
  const names = Object.keys(sheets);
  const link = (id, type) => `<Relationship Id="${id}" Type="x/${type}" Target="${id}.xml"/>`;
  const links = [
    ...names.map((it) => link(it, "worksheet")),
    link("st", "styles"),
    link("ss", "sharedStrings"),
  ];
  return zip({
    "xl/workbook.xml": `<workbook><workbookPr date1904="${from1904}"/><sheets>${names.map((it) => `<sheet name="${it}" r:id="${it}"/>`).join("")}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": `<Relationships>${links.join("")}</Relationships>`,
    "xl/st.xml": `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="000000"/></numFmts><cellXfs><xf numFmtId="0"/><xf numFmtId="22"/><xf numFmtId="164"/></cellXfs></styleSheet>`,
    "xl/ss.xml": `<sst>${strings}</sst>`,
    ...Object.fromEntries(names.map((name) => [`xl/${name}.xml`, sheetXml(sheets[name])])),
  });
}
