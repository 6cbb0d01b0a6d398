import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { stringify } from "yaml";
import { scratchFolder } from "../../test/support/fixtures.ts";
import { followConfig } from "./config-changes.ts";

const config = {
  routes: [{ path: "/sale/*", class: "browse", room: "sale" }],
  rooms: { sale: {} },
};

it("says once of each edit whether it is rejected, reloaded, or needs a restart", async () => {
  using folder = scratchFolder();
  const file = join(folder.path, "surgegate.yaml");
  writeFileSync(file, stringify(config));
  const check = await followConfig(file);
  async function messagesAfter(change) {
    writeFileSync(file, stringify({ ...config, ...change }));
    return [await check(), await check(), await check()].filter(Boolean);
  }
  const once = (text) => [expect.stringContaining(text)];

  expect(await messagesAfter({})).toEqual([]);
  expect(await messagesAfter({ mod: "off" })).toEqual(once('did you mean "mode"?'));
  expect(await messagesAfter({})).toEqual(once("the services reload it"));
  expect(await messagesAfter({ mode: "shadow" })).toEqual(once("the services reload it"));
  expect(await messagesAfter({ backend: "http://127.0.0.1:1" })).toEqual(once("Press Ctrl-C"));
  const routes = [{ ...config.routes[0], path: "/offers/*" }];
  expect(await messagesAfter({ routes })).toEqual(once("Press Ctrl-C"));
});
