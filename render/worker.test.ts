import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { describe, expect, it } from "vitest";
import { packageFile } from "../service/package-file.ts";
import { loadedConfig, scratchFolder } from "../test/support/fixtures.ts";
import { workerRoutes } from "./worker-routes.ts";
import { renderWorker, workerVersion } from "./worker.ts";

const shop = {
  edge: { url: "https://shop.example" },
  routes: [
    { path: "/pay/*", class: "core" },
    { path: "/sale/checkout", class: "checkout", room: "sale" },
    { path: "/sale/*", class: "browse", room: "sale" },
  ],
  rooms: { sale: {} },
};

const withRoom = (sale, directory?) => loadedConfig({ ...shop, rooms: { sale } }, directory);

async function dryRun(config) {
  using out = scratchFolder();
  const env = {
    WRANGLER_SEND_METRICS: "false",
    WRANGLER_HIDE_BANNER: "true",
    CLOUDFLARE_CF_FETCH_ENABLED: "false",
    XDG_CONFIG_HOME: out.path,
  };
  const args = ["deploy", "--dry-run", "--config", config, "--outdir", out.path];
  const { all } = await execa(packageFile("node_modules/.bin/wrangler"), args, { env, all: true });
  return { output: all, bundle: await readFile(join(out.path, "worker.js"), "utf8") };
}

describe("the root wrangler.toml", () => {
  it("passes wrangler's dry run, with the settings built in", async () => {
    const { output, bundle } = await dryRun(packageFile("wrangler.toml"));
    expect(output).toContain("env.ROOMS (RoomObject)");
    expect(output).not.toContain("WARNING");
    expect(bundle).toContain("surgegate_pass_sale");
  });
});

describe("a rendered folder", () => {
  it("passes wrangler's dry run", async () => {
    using folder = scratchFolder();
    const files = await renderWorker(withRoom({ page: { title: "Tom's \"big\" sale\\ '''" } }));
    for (const [name, text] of Object.entries(files))
      await writeFile(join(folder.path, name), text);
    const { output } = await dryRun(join(folder.path, "wrangler.toml"));
    expect(output).not.toContain("WARNING");
    expect(files["wrangler.toml"]).toContain("workers_dev = false");
    expect(files["wrangler.toml"]).toContain('code_update_strategy]\nmode = "immediate"');
  });

  it.each([
    ["<p>no place for it</p>", /page\.template: .*write \{\{line\}\} once/],
    ["{{line}} {{postion}}", /\{\{postion\}\} is unknown/],
    ["x".repeat(300_000), /larger than 256 KB/],
  ])("refuses bad template %#", async (html, message) => {
    using folder = scratchFolder();
    await writeFile(join(folder.path, "page.html"), html);
    const loaded = withRoom({ page: { template: "page.html" } }, folder.path);
    await expect(renderWorker(loaded)).rejects.toThrow(message);
  });

  it("names the key of a file that is missing", async () => {
    const loaded = withRoom({ page: { logo: "absent.svg" } });
    await expect(renderWorker(loaded)).rejects.toThrow(/rooms\.sale\.page\.logo: .*absent\.svg/);
  });
});

describe("the Worker's routes", () => {
  const routesFor = (changes) => workerRoutes(loadedConfig({ ...shop, ...changes }).config);

  it("leave core paths out", () => {
    expect(routesFor({})).toEqual({
      patterns: ["shop.example/sale*", "shop.example/.surgegate/*"],
      ungatedInside: [],
    });
  });

  it("name the core paths that lie inside a gated one", () => {
    const routes = [shop.routes[0], { path: "/*", class: "browse", room: "sale" }];
    expect(routesFor({ routes })).toEqual({
      patterns: ["shop.example/*"],
      ungatedInside: ["shop.example/pay/*"],
    });
  });

  it("take an exact core path off the Worker with its query, and keep gated paths on it", () => {
    const routes = [
      { path: "/pay", class: "core" },
      { path: "/hook", class: "core" },
      { path: "/hook/*", class: "core" },
      { path: "/", class: "core" },
      { path: "/robots.txt", class: "open" },
      { path: "/payday/*", class: "browse", room: "sale" },
      { path: "/*", class: "browse", room: "sale" },
    ];
    const { patterns, ungatedInside } = routesFor({ routes });
    // Cloudflare matches the path with its query, and the most specific pattern wins.
    const runsWorker = (target) => {
      const url = `shop.example${target}`;
      const matches = (it) => (it.endsWith("*") ? url.startsWith(it.slice(0, -1)) : url === it);
      const rank = (it) => (it.endsWith("*") ? it.length : Infinity);
      const matching = [...patterns, ...ungatedInside].filter(matches);
      return patterns.includes(matching.toSorted((a, b) => rank(b) - rank(a))[0]);
    };
    expect(
      ["/pay", "/pay?id=1", "/hook?a", "/hook/x?a", "/", "/robots.txt"].filter(runsWorker),
    ).toEqual([]);
    const gated = ["/pay/offer", "/payday", "/payday/x?a", "/shop", "/robots.txt2"];
    expect(gated.filter(runsWorker)).toEqual(gated);
  });

  it("end before an inner *", () => {
    const routes = [{ path: "/items/*/buy", methods: ["POST"], class: "checkout", room: "sale" }];
    expect(routesFor({ routes }).patterns).toContain("shop.example/items/*");
  });

  it("suggest leaving out only patterns that take in no gated request", () => {
    const routes = [
      { path: "/static/*", class: "open" },
      { path: "/feed", methods: ["GET"], class: "open" },
      { path: "/items/*/photo", class: "open" },
      { path: "/pay/promotion", class: "browse", room: "sale" },
      { path: "/pay/*", class: "core" },
      { path: "/*", class: "browse", room: "sale" },
    ];
    expect(routesFor({ routes }).ungatedInside).toEqual(["shop.example/static/*"]);
  });

  it("cover every host that has a room", () => {
    const routes = [{ host: "*.drops.example", path: "/セール/*", class: "browse", room: "sale" }];
    expect(routesFor({ routes }).patterns).toEqual([
      "*.drops.example/%E3%82%BB%E3%83%BC%E3%83%AB*",
      "shop.example/.surgegate/*",
      "*.drops.example/.surgegate/*",
    ]);
  });

  it("cover the site's other hosts", () => {
    const edge = { url: "https://shop.example", hosts: ["checkout.shop.example"] };
    expect(routesFor({ edge }).patterns).toContain("checkout.shop.example/sale*");
  });

  it.each(["http://127.0.0.1:8787", "https://a.b.workers.dev"])("are none for %s", (url) => {
    expect(routesFor({ edge: { url } }).patterns).toEqual([]);
  });
});

it("changes the Worker's version only for what needs a deploy", async () => {
  const version = await workerVersion(withRoom({}));
  expect(await workerVersion(withRoom({ admitPerSecond: { fixed: 3 } }))).toBe(version);
  expect(await workerVersion(loadedConfig({ ...shop, mode: "shadow" }))).toBe(version);
  const live = { passTtl: "1m", maxActive: 5, page: { title: "Sale" } };
  expect(await workerVersion(withRoom(live))).toBe(version);
  expect(await workerVersion(withRoom({ claimWindow: "1m" }))).not.toBe(version);
});
