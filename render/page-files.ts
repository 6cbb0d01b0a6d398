// Reads the logo and the template that a room's page names.
import { hash } from "node:crypto";
import { readFile, stat } from "node:fs/promises";
import { extname, resolve } from "node:path";
import type { RoomConfig } from "../contracts/config/rooms.ts";
import { messageOf, SurgegateError } from "../contracts/errors.ts";
import { type PageSettings, templateProblems, withViewport } from "../edge-worker/index.ts";
import type { Finding } from "../service/config/error-messages.ts";

const MAX_FILE_BYTES = 256 * 1024;
const IMAGE_TYPES: Record<string, string> = { svg: "svg+xml", jpg: "jpeg" };

/** Lists every file that is wrong, each with the key that names it. */
export class PageFilesError extends SurgegateError {
  readonly findings: Finding[];

  constructor(findings: Finding[]) {
    super("bad_config", findings.map(({ message }) => message).join("\n"));
    this.findings = findings;
  }
}

async function readSmallFile(file: string): Promise<Buffer> {
  if ((await stat(file)).size > MAX_FILE_BYTES) throw new Error("it is larger than 256 KB");
  return readFile(file);
}

function parseLogo(bytes: Buffer, file: string): PageSettings["logo"] {
  const extension = extname(file).slice(1).toLowerCase();
  return {
    type: `image/${IMAGE_TYPES[extension] ?? extension}`,
    base64: bytes.toString("base64"),
    version: hash("sha256", bytes).slice(0, 12),
  };
}

function parseTemplate(bytes: Buffer): string {
  const html = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  const problems = templateProblems(html);
  if (problems.length > 0) throw new Error(problems.join("; "));
  return withViewport(html);
}

/** A page's settings with its files in them, and what was wrong with those that are left out. */
export async function readPage(
  room: string,
  written: RoomConfig["page"],
  directory: string,
): Promise<{ page: PageSettings; findings: Finding[] }> {
  const findings: Finding[] = [];
  async function read<Value>(
    key: "logo" | "template",
    parse: (bytes: Buffer, file: string) => Value,
  ): Promise<Value | undefined> {
    if (written[key] === undefined) return undefined;
    const file = resolve(directory, written[key]);
    try {
      return parse(await readSmallFile(file), file);
    } catch (error) {
      const isMissing = (error as NodeJS.ErrnoException).code === "ENOENT";
      const cause = isMissing ? "no such file; its path starts at the config" : messageOf(error);
      const path = ["rooms", room, "page", key];
      findings.push({ path, part: "value", message: `${path.join(".")}: ${file}: ${cause}` });
      return undefined;
    }
  }
  const { logo: _logo, template: _template, ...page } = written;
  const logo = await read("logo", parseLogo);
  const templateHtml = await read("template", parseTemplate);
  return { page: { ...page, logo, templateHtml }, findings };
}
