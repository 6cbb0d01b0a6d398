// docs/guides/invites.md, from its commands and code to a browser on the whole stack.
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse as parseCsv } from "csv-parse/sync";
import { execa } from "execa";
import jsQR from "jsqr";
import { afterAll, beforeAll, expect, it, onTestFinished, vi } from "vitest";
import { parse } from "yaml";
import { packageFile } from "../../service/package-file.ts";
import { cachedFolder } from "../../tools/programs/find.ts";
import { startBackend } from "../support/backend.ts";
import { accessibilityFaults, launchChromium } from "../support/chromium.ts";
import { scratchFolder, secrets } from "../support/fixtures.ts";
import { send } from "../support/http.ts";
import { startTestStack } from "../support/stack.ts";
import { shellBlocks, shellIn, yamlBlock } from "./guide.ts";

const PAGE = "guides/invites.md";
const PYJWT = "2.10.1";
const env = { SURGEGATE_INVITE_KEYS: secrets.SURGEGATE_INVITE_KEYS };
const config = yamlBlock(PAGE, "Give members a lane");
const codeIn = (language) =>
  readFileSync(packageFile(`docs/${PAGE}`), "utf8")
    .split(`\`\`\`${language}\n`)[1]
    .split("```")[0];

let browser, backend, stack, folder, shell, settings;
beforeAll(async () => {
  folder = scratchFolder();
  writeFileSync(join(folder.path, "surgegate.yaml"), config);
  shell = await shellIn(folder.path, env);
  vi.stubEnv("SURGEGATE_INVITE_KEYS", env.SURGEGATE_INVITE_KEYS);
  backend = await startBackend();
  const { routes, rooms } = parse(config);
  const admitPerSecond = { fixed: 20 };
  settings = {
    backend: backend.url,
    routes: [...routes, { path: "/vip/*", class: "browse", room: "vip" }],
    rooms: { sale: { ...rooms.sale, admitPerSecond }, vip: { inviteOnly: true, admitPerSecond } },
  };
  [browser, stack] = await Promise.all([launchChromium(), startTestStack(settings)]);
  await stack.admitter.post("/v1/rooms/sale/pause");
});
afterAll(async () => {
  await browser?.close();
  await stack?.stop();
  backend.stop();
  folder.remove();
});

const local = (link) => link.replace("https://shop.example", stack.urls.edge);
const lanes = async () => (await stack.admitter.get("/v1/rooms/sale")).lanes;

async function device(url, options = {}) {
  const context = await browser.newContext({ viewport: { width: 390, height: 900 }, ...options });
  onTestFinished(() => context.close());
  context.setDefaultTimeout(60_000);
  const page = await context.newPage();
  await page.goto(url);
  return page;
}

const expectText = (page, text) => expect.poll(() => page.innerText("body")).toContain(text);
const place = (page) => page.innerText("[data-field=figure]");

/** Decodes the image as the browser draws it. */
async function scan(image) {
  const { pixels, size } = await image.evaluate(async (element) => {
    await element.decode();
    const side = element.clientWidth * 2;
    const canvas = new OffscreenCanvas(side, side).getContext("2d");
    canvas.drawImage(element, 0, 0, side, side);
    return { pixels: [...canvas.getImageData(0, 0, side, side).data].join(), size: side };
  });
  return jsQR(Uint8ClampedArray.from(pixels.split(",")), size, size).data;
}

it("gives the account of the TypeScript and the Python example one place", async () => {
  const python = await cachedFolder(`pyjwt-${PYJWT}`, async (temporary) => {
    await execa`python3 -m venv ${temporary}`;
    await execa`${join(temporary, "bin/python")} -m pip install --quiet PyJWT==${PYJWT}`;
  });
  mkdirSync(join(folder.path, "node_modules"));
  symlinkSync(packageFile("."), join(folder.path, "node_modules/surgegate"));
  writeFileSync(join(folder.path, "mint.mts"), codeIn("ts"));
  const minted = [
    await execa(process.execPath, ["mint.mts"], { cwd: folder.path, env }),
    await execa(join(python, "bin/python"), ["-c", codeIn("python")], { env }),
  ];
  for (const { stdout } of minted) {
    const page = await device(local(stdout));
    await expectText(page, "Lane: members");
    expect([page.url(), await place(page)]).toEqual([`${stack.urls.edge}/sale/`, "1"]);
  }
  await expect.poll(lanes).toMatchObject({ members: { joined: 1, share: 0.3 } });
});

it("mints one link and a list, whose lanes the metrics and the console show", async () => {
  const [one, list] = shellBlocks(PAGE);
  expect((await shell(one)).all).toMatch(/^https:\/\/shop\.example\/sale\/\?surgegate_invite=\S+$/);
  expect((await shell(list)).all).toContain("Links minted: 2");
  const rows = parseCsv(readFileSync(join(folder.path, "links.csv")), { columns: true });
  const joins = rows.map(async ({ Name, link }) => {
    const headers = { "surgegate-invite": new URL(link).searchParams.get("surgegate_invite") };
    const path = "/.surgegate/rooms/sale/tickets";
    return [Name, (await send(stack.urls.edge, path, { method: "POST", headers })).body.lane];
  });
  expect(Object.fromEntries(await Promise.all(joins))).toEqual({ Kim: "members", Kei: "main" });

  const metrics = () => stack.admitter.get("/metrics");
  await expect.poll(metrics).toContain('surgegate_lane_share{room="sale",lane="members"} 0.3');
  const page = await device(stack.urls.admitter, { viewport: { width: 1440, height: 900 } });
  await page.getByLabel("Token").fill(stack.secrets.token);
  await page.getByRole("button", { name: "Sign in", exact: true }).click();
  await expect
    .poll(() => page.getByRole("region", { name: "Lanes" }).innerText())
    .toMatch(/members\s+30%/);
});

it("sends a link that skips the Worker there, and not to the backend", async () => {
  const { status, headers } = await send(stack.urls.envoy, "/news?a=1&surgegate_invite=x");
  expect([status, headers.location]).toEqual([
    302,
    "/.surgegate/invite/news?a=1&surgegate_invite=x",
  ]);
  expect(JSON.stringify(backend.seen)).not.toContain("surgegate_invite=x");
});

it("tells the uninvited why, until one edit opens the room to everyone", async () => {
  const page = await device(`${stack.urls.edge}/vip/?surgegate_invite=forged`);
  await expectText(page, "This event is by invitation");
  await expectText(page, "Your invitation is not valid.");
  expect(await accessibilityFaults(page)).toEqual([]);
  const vip = { ...settings.rooms.vip, inviteOnly: false };
  stack.save({ ...settings, rooms: { ...settings.rooms, vip } });
  await expect.poll(async () => (await page.reload()).status()).toBe(200);
});

it("moves a place to other devices by QR code, and all get one pass", async () => {
  const laptop = await device(`${stack.urls.edge}/sale/item?size=9`);
  await laptop.getByText("Continue on another device").click();
  const link = await scan(laptop.locator("details img[src]"));
  expect(await accessibilityFaults(laptop)).toEqual([]);

  const phone = await device(link);
  const noScript = await device(link, { javaScriptEnabled: false });
  const devices = [laptop, phone, noScript];
  expect(phone.url()).toBe(laptop.url());
  // Tickets of earlier tests stop counting once they are absent, and each device hears so in its own time.
  await expect.poll(async () => new Set(await Promise.all(devices.map(place))).size).toBe(1);
  const image = await noScript.getByRole("link", { name: "another device" }).getAttribute("href");
  const answer = await phone.evaluate(async (path) => (await fetch(path)).text(), image);
  expect(answer).toMatch(/^<svg/);

  await stack.admitter.post("/v1/rooms/sale/resume");
  const ids = devices.map(async (page) => {
    await expectText(page, "backend");
    const { value } = (await page.context().cookies()).find((it) => it.name.includes("_pass_"));
    return JSON.parse(Buffer.from(value.split(".")[1], "base64url").toString()).jti;
  });
  expect(new Set(await Promise.all(ids)).size).toBe(1);
});
