import { renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { managerOf, pluginOf } from "../testing/edits.ts";
import { flood, stopwatch } from "../testing/load.ts";
import { mintPass, withPass } from "../testing/passes.ts";
import { startSite } from "../testing/site.ts";

const OTHER_KEY = { id: "other", secret: "the-key-of-another-listener-0123456789" };
const PUSHES = 50;

/** Serves the filter's config from a file that Envoy watches, and adds a listener with another key. */
function discovery() {
  let file, filter;
  function push(changes) {
    const pushed = structuredClone(filter);
    const { configuration } = pushed.typed_config.config;
    configuration.value = JSON.stringify({ ...JSON.parse(configuration.value), ...changes });
    const type = "type.googleapis.com/envoy.config.core.v3.TypedExtensionConfig";
    writeFileSync(`${file}.new`, JSON.stringify({ resources: [{ "@type": type, ...pushed }] }));
    renameSync(`${file}.new`, file);
  }
  function edit(bootstrap, { folder }) {
    const { listeners } = bootstrap.static_resources;
    listeners.push({ ...structuredClone(listeners[0]), name: "other" });
    listeners[1].address.socket_address.port_value = 0;
    const environment = {
      key_values: { SURGEGATE_PASS_KEYS: `${OTHER_KEY.id}:${OTHER_KEY.secret}` },
    };
    Object.assign(pluginOf(managerOf(bootstrap, 1)).vm_config, {
      vm_id: "other",
      environment_variables: environment,
    });

    const filters = managerOf(bootstrap).http_filters;
    [file, filter] = [join(folder, "filter.json"), filters[0]];
    push({});
    const source = { path_config_source: { path: file } };
    filters[0] = {
      name: filter.name,
      config_discovery: { config_source: source, type_urls: [filter.typed_config["@type"]] },
    };
    bootstrap.node = { id: "test", cluster: "test" };
  }
  return { push, edit };
}

describe("configs pushed to a running Envoy (envoy 13690)", () => {
  it("take effect whole or not at all, with no free burst, dropped request or cross-talk", async () => {
    const { push, edit } = discovery();
    const seconds = stopwatch();
    const rate = 5;
    await using site = await startSite(
      { limits: { requestsPerSecond: rate } },
      { edit, workers: 2 },
    );
    const stat = (name) => site.stat(`extension_config_discovery.http_filter.surgegate.${name}`);

    let isPushing = true;
    const request = (n) => ({ path: n % 2 ? "/sale/x" : "/about", headers: withPass() });
    const load = flood(site.envoy.url, {
      request,
      shouldContinue: () => isPushing,
      connections: 2,
    });

    push({ mode: "off", requestsPerSecond: -1 });
    await expect
      .poll(() => site.lines.join())
      .toContain('"requestsPerSecond" must be a number above 0');
    expect((await site.get("/sale/x")).status).toBe(403);
    await expect.poll(() => stat("update_rejected")).toBe(1);
    for (let i = 1; i <= PUSHES; i++) {
      push({ configVersion: `v${i}` });
      await expect.poll(() => stat("update_success"), { interval: 5 }).toBe(1 + i);
    }
    isPushing = false;
    expect(Object.keys(await load)).toEqual(["200", "429"]);

    push({ configVersion: "last", routes: [{ path: "/new/*", class: "browse", room: "sale" }] });
    await expect.poll(() => site.admitter.reports.at(-1)?.configVersion).toBe("last");
    await expect.poll(async () => (await site.get("/new/x")).status).toBe(403);
    expect(site.totals().forwarded.browse).toBeLessThanOrEqual(rate + rate * seconds());
    expect(site.admitter.reports.length).toBeLessThanOrEqual(1 + seconds());

    const otherUrl = `http://${/other::(\S+)/.exec(await site.admin("/listeners"))[1]}/sale/x`;
    const otherPass = withPass(mintPass({ key: OTHER_KEY }));
    expect((await fetch(otherUrl, { headers: otherPass })).status).toBe(200);
    expect((await fetch(otherUrl, { headers: withPass() })).status).toBe(403);
    // This request may meet a worker that has yet to take up the last config.
    await expect.poll(async () => (await site.get("/new/x", otherPass)).status).toBe(403);
  });
});
