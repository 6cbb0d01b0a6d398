import { passCookieName } from "../contracts/config/rooms.ts";
import { liveSettingsOf, withoutLiveValues } from "../contracts/live-settings.ts";
import type { WorkerSettings } from "../edge-worker/index.ts";
import type { Finding } from "../service/config/error-messages.ts";
import { versionOf } from "../service/config/load.ts";
import type { LoadedConfig } from "../service/service.ts";
import { PageFilesError, readPage } from "./page-files.ts";

/** What is built into the Worker, with the pages' files, and its version. */
export async function workerSettings({
  config,
  directory,
}: LoadedConfig): Promise<{ settings: WorkerSettings; version: string }> {
  const { mode, routes, edge } = config;
  const findings: Finding[] = [];
  const rooms = await Promise.all(
    Object.entries(config.rooms).map(async ([name, room]) => {
      const read = await readPage(name, room.page, directory);
      findings.push(...read.findings);
      return { ...room, name, passCookie: passCookieName(name, room), page: read.page };
    }),
  );
  if (findings.length > 0) throw new PageFilesError(findings);
  // The version tells `status` when a deploy is needed. It omits the mode, the rates and the live
  // settings, which the admitter updates, and the URL, which `doctor` checks by calling it.
  const version = versionOf({
    routes,
    edge: { ...edge, url: undefined },
    rooms: rooms.map((room) => ({ ...withoutLiveValues(room), admitPerSecond: undefined })),
  });
  const roomSettings = rooms.map((room) => {
    const { version: settingsVersion, textsVersion } = liveSettingsOf(room, versionOf);
    return { ...room, mode, configVersion: version, settingsVersion, textsVersion };
  });
  return { settings: { mode, routes, edge, rooms: roomSettings }, version };
}
