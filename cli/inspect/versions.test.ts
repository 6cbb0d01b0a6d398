import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { stringify } from "yaml";
import { scratchFolder } from "../../test/support/fixtures.ts";
import { openInstallation } from "../installation.ts";
import { partVersions } from "./versions.ts";

it.each([
  [{ url: "https://shop.example" }, "redeploy: run surgegate render, then wrangler deploy"],
  [{ url: "https://shop.example", selfHosted: {} }, "redeploy: restart surgegate serve edge"],
  [{ url: "http://127.0.0.1:8787" }, "redeploy: restart surgegate serve edge"],
])("says how to update an outdated Worker at %j", async (edge, action) => {
  using folder = scratchFolder();
  const config = join(folder.path, "surgegate.yaml");
  writeFileSync(config, stringify({ edge }));
  const { workerHost } = await openInstallation({ config, data: folder.path });
  const rooms = [{ name: "sale", worker: { configVersion: "old" } }];
  const state = {
    workerHost,
    wanted: { worker: "new" },
    services: [],
    admitter: { value: { rooms } },
  };
  expect(partVersions(state as never)).toMatchObject([{ action }]);
});
