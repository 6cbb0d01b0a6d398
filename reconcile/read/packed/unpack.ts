// Turns a .gz, .zip or .xlsx file into the plain files that the readers take. A file is known by its
// content, whatever its name.
import { createReadStream, createWriteStream } from "node:fs";
import { mkdir, open, stat } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { createGunzip } from "node:zlib";
import { messageOf } from "../../../contracts/errors.ts";
import { ReadError } from "../read-error.ts";
import { sheetAsCsv } from "./sheet.ts";
import { SizeLimit } from "./size-limit.ts";
import { looksLikeRecords, sheetRefusal } from "./skipped-sheets.ts";
import { refuseUnreadFormat } from "./unread-formats.ts";
import { readWorkbook, WORKBOOK_FILE } from "./workbook.ts";
import { Zip } from "./zip.ts";

/** Enough for a workbook in a zip archive that was gzipped. */
const MAX_LAYERS = 3;
/** Folders, hidden files, and what macOS and Windows add to an archive. */
const NOT_DATA = /\/$|(^|\/)(\.[^/]|__MACOSX\/|Thumbs\.db$|desktop\.ini$)/i;

export interface PlainFile {
  path: string;
  /** Its place in the packed file, such as `/sales.csv`. It is empty unless there are several. */
  suffix: string;
  /** It is a sheet of a workbook, written as CSV in UTF-8. */
  isSheet: boolean;
}

export interface UnpackOptions {
  /** A folder that is made if it is needed. The caller removes it. */
  folder: string;
  /** The mark with which to write a workbook's numbers. */
  decimalMark?: string;
  /** Whether a workbook's sheet can be read as records. */
  isDataSheet: (path: string) => Promise<boolean>;
  /** The columns that records need. If given, a sheet of records that lacks one is refused. */
  required?: readonly (readonly string[])[];
}

export async function startOfFile(path: string): Promise<Buffer> {
  await using file = await open(path);
  const { buffer, bytesRead } = await file.read(Buffer.alloc(1024));
  return buffer.subarray(0, bytesRead);
}

async function* gunzip(path: string, limit: SizeLimit): AsyncGenerator<Buffer> {
  const unpacked = createGunzip();
  // An error of either stream destroys `unpacked` with it, so the loop below reports it.
  pipeline(createReadStream(path), unpacked).catch(() => undefined);
  try {
    for await (const chunk of unpacked as AsyncIterable<Buffer>) {
      limit.add(chunk.length);
      yield chunk;
    }
  } catch (error) {
    if (error instanceof ReadError) throw error;
    throw new ReadError(`the .gz file is broken or cut off: ${messageOf(error)}`);
  }
}

class Unpacker {
  readonly #options: UnpackOptions;
  readonly #limit: SizeLimit;
  #filesWritten = 0;

  constructor(options: UnpackOptions, limit: SizeLimit) {
    this.#options = options;
    this.#limit = limit;
  }

  async unpack(path: string, suffix: string, layer: number): Promise<PlainFile[]> {
    const start = await startOfFile(path);
    const signature = start.toString("hex", 0, 4);
    const isGzip = signature.startsWith("1f8b");
    const isZip = signature === "504b0304" || signature === "504b0506";
    if (!isGzip && !isZip) return [{ path, suffix, isSheet: false }];
    // An OpenDocument file is a zip archive too.
    refuseUnreadFormat(start);
    if (layer >= MAX_LAYERS) throw new ReadError(`it is packed more than ${MAX_LAYERS} times over`);
    if (isGzip) return this.unpack(await this.#write(gunzip(path, this.#limit)), suffix, layer + 1);

    using zip = await Zip.open(path, this.#limit);
    if (zip.names.includes(WORKBOOK_FILE)) return await this.#sheets(zip, suffix);
    if (zip.names.includes("[Content_Types].xml")) {
      throw new ReadError("this is an Office file other than .xlsx; save it as .xlsx or CSV");
    }
    const files: PlainFile[] = [];
    for (const name of zip.names.filter((it) => !NOT_DATA.test(it)).sort()) {
      const member = await this.#write(zip.read(name));
      files.push(...(await this.unpack(member, `${suffix}/${name}`, layer + 1)));
    }
    return files;
  }

  async #sheets(zip: Zip, suffix: string): Promise<PlainFile[]> {
    const { decimalMark = ".", isDataSheet, required } = this.#options;
    const workbook = await readWorkbook(zip);
    const source = { zip, workbook, decimalMark, limit: this.#limit };
    const all: PlainFile[] = [];
    const withData: PlainFile[] = [];
    for (const { name, file } of workbook.sheets) {
      const path = await this.#write(sheetAsCsv(file, source));
      const sheet = { path, suffix: `${suffix}/${name}`, isSheet: true };
      all.push(sheet);
      if (await isDataSheet(path)) withData.push(sheet);
      else if (required && (await looksLikeRecords({ name, path }, required))) {
        throw await sheetRefusal(`${suffix}/${name}`.slice(1), path, required);
      }
    }
    // If no sheet fits, the reader says what the first one lacks.
    return withData.length > 0 ? withData : all.slice(0, 1);
  }

  /** Names from an archive never become paths. */
  async #write(content: AsyncIterable<Buffer | string>): Promise<string> {
    await mkdir(this.#options.folder, { recursive: true });
    const path = join(this.#options.folder, String(++this.#filesWritten));
    await pipeline(content, createWriteStream(path));
    return path;
  }
}

/** Returns the file itself if it is not packed. */
export async function unpack(path: string, options: UnpackOptions): Promise<PlainFile[]> {
  const limit = new SizeLimit((await stat(path)).size);
  const files = await new Unpacker(options, limit).unpack(path, "", 0);
  if (files.length === 0) throw new ReadError("the archive or workbook is empty");
  return files.length === 1 ? files.map((file) => ({ ...file, suffix: "" })) : files;
}
