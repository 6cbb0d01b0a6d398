import { hash } from "node:crypto";
import { readFile, stat } from "node:fs/promises";
import { extname, resolve } from "node:path";
import { passCookieName, type RoomConfig } from "../../contracts/config/rooms.ts";
import { messageOf, SurgegateError } from "../../contracts/errors.ts";
import {
  type PageSettings,
  templateProblem,
  withViewport,
  type WorkerSettings,
} from "../../edge-worker/index.ts";
import { versionOf } from "../../service/config/load.ts";
import type { LoadedConfig } from "../../service/service.ts";

const MAX_FILE_BYTES = 256 * 1024;
const IMAGE_TYPES: Record<string, string> = { svg: "svg+xml", jpg: "jpeg" };

async function readPageFile<Value>(
  key: string,
  file: string,
  parse: (bytes: Buffer) => Value,
): Promise<Value> {
  try {
    if ((await stat(file)).size > MAX_FILE_BYTES) throw new Error("it is larger than 256 KB");
    return parse(await readFile(file));
  } catch (cause) {
    throw new SurgegateError("bad_config", `${key}: ${file}: ${messageOf(cause)}`, { cause });
  }
}

function parseTemplate(bytes: Buffer): string {
  const html = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  const problem = templateProblem(html);
  if (problem !== undefined) throw new Error(problem);
  return withViewport(html);
}

async function pageSettings(
  room: string,
  { logo, template, ...written }: RoomConfig["page"],
  directory: string,
): Promise<PageSettings> {
  const page: PageSettings = written;
  if (logo !== undefined) {
    const extension = extname(logo).slice(1).toLowerCase();
    page.logo = await readPageFile(
      `rooms.${room}.page.logo`,
      resolve(directory, logo),
      (bytes) => ({
        type: `image/${IMAGE_TYPES[extension] ?? extension}`,
        base64: bytes.toString("base64"),
        version: hash("sha256", bytes).slice(0, 12),
      }),
    );
  }
  if (template !== undefined) {
    const key = `rooms.${room}.page.template`;
    page.templateHtml = await readPageFile(key, resolve(directory, template), parseTemplate);
  }
  return page;
}

/** What is built into the Worker, with the pages' files, and its version. */
export async function workerSettings({
  config,
  directory,
}: LoadedConfig): Promise<{ settings: WorkerSettings; version: string }> {
  const { mode, routes, edge } = config;
  const rooms = await Promise.all(
    Object.entries(config.rooms).map(async ([name, room]) => ({
      ...room,
      name,
      passCookie: passCookieName(name, room),
      page: await pageSettings(name, room.page, directory),
    })),
  );
  // The mode and the rates reach a running Worker live, and its own URL means nothing to it.
  const version = versionOf({
    routes,
    edge: { ...edge, url: undefined },
    rooms: rooms.map((room) => ({ ...room, admitPerSecond: undefined })),
  });
  const roomSettings = rooms.map((room) => ({ ...room, mode, configVersion: version }));
  return { settings: { mode, routes, edge, rooms: roomSettings }, version };
}
