// Opens a zip archive, which is also what an .xlsx workbook is, and streams the files in it.
import { crc32 } from "node:zlib";
import { type Entry, openPromise, type ZipFile } from "yauzl";
import { messageOf } from "../../../contracts/errors.ts";
import { quoted, ReadError } from "../read-error.ts";
import type { SizeLimit } from "./size-limit.ts";

const MAX_ENTRIES = 10_000;

function broken(error: unknown): ReadError {
  if (error instanceof ReadError) return error;
  return new ReadError(`the zip archive or workbook is broken or cut off: ${messageOf(error)}`);
}

export class Zip {
  readonly #file: ZipFile;
  readonly #entries = new Map<string, Entry>();
  readonly #limit: SizeLimit;

  private constructor(file: ZipFile, limit: SizeLimit) {
    this.#file = file;
    this.#limit = limit;
  }

  static async open(path: string, limit: SizeLimit): Promise<Zip> {
    let file: ZipFile | undefined;
    try {
      file = await openPromise(path, { autoClose: false });
      if (file.entryCount > MAX_ENTRIES) {
        throw new ReadError(`an archive may hold up to ${MAX_ENTRIES.toLocaleString("en")} files`);
      }
      const zip = new Zip(file, limit);
      for await (const entry of file.eachEntry()) {
        if (zip.#entries.has(entry.fileName)) {
          throw new ReadError(`the archive has two files ${quoted(entry.fileName)}`);
        }
        zip.#entries.set(entry.fileName, entry);
      }
      return zip;
    } catch (error) {
      file?.close();
      throw broken(error);
    }
  }

  get names(): string[] {
    return [...this.#entries.keys()];
  }

  async *read(name: string): AsyncGenerator<Buffer> {
    const entry = this.#entries.get(name);
    if (entry === undefined) throw broken(`it lacks ${quoted(name)}`);
    if (entry.isEncrypted()) {
      throw new ReadError(
        "the zip archive has a password; ask for one without, or unpack it first",
      );
    }
    // The library stops a file that is larger than it declares, but does not check its checksum.
    this.#limit.add(entry.uncompressedSize);
    let checksum = 0;
    try {
      const stream: AsyncIterable<Buffer> = await this.#file.openReadStreamPromise(entry);
      for await (const chunk of stream) {
        checksum = crc32(chunk, checksum);
        yield chunk;
      }
    } catch (error) {
      throw broken(error);
    }
    if (checksum !== entry.crc32) throw broken(`${quoted(name)} fails its checksum`);
  }

  [Symbol.dispose](): void {
    this.#file.close();
  }
}
