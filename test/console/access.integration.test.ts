// Signing in, roles, and an installation that has only some of the parts.
import { afterEach, beforeEach, expect, it } from "vitest";
import { scratchFolder, tokens } from "../support/fixtures.ts";
import { hostAdmitter, startFakeServices } from "../../admitter/testing/fake-services.ts";
import {
  button,
  card,
  expectText,
  expectUsable,
  link,
  PHONE,
  signIn,
  useBrowser,
} from "./support/page.ts";

const open = useBrowser();
let folder, admitter;

beforeEach(async () => {
  folder = scratchFolder();
  admitter = await hostAdmitter({}, folder.path);
});
afterEach(async () => {
  await admitter[Symbol.asyncDispose]();
  folder.remove();
});

it("signs in with a token that may read, until its holder signs out", async () => {
  const page = await open(admitter.url, "token-of-nobody");
  await expectText(page.getByRole("alert"), /does not know this token/);
  await expectUsable(page);
  await signIn(page, tokens.checkout);
  await expectText(page.getByRole("alert"), /role viewer, operator or finance/);
  await signIn(page, "トークン");
  await expectText(page.getByRole("alert"), /does not know this token/);

  await signIn(page, ` ${tokens.viewer} `);
  await expectText(page.getByRole("banner"), /wallboard · viewer/);
  await page.reload();
  await button(page, "Sign out").click();
  await page.getByLabel("Token").waitFor();
  expect(await page.evaluate(() => [sessionStorage.length, localStorage.length])).toEqual([0, 0]);
});

it("signs out when the admitter no longer knows the token", async () => {
  const page = await open(admitter.url, tokens.viewer);
  await expectText(page.getByRole("banner"), /Up to date/);
  await page.route("**/v1/status", (route) => route.continue({ headers: { authorization: "" } }));
  await expectText(page.getByRole("main"), /Sign in.*no longer knows your token/);
});

it("stays signed in over a reload that finds the admitter out of reach", async () => {
  const page = await open(admitter.url, tokens.viewer);
  await expectText(page.getByRole("banner"), /Up to date/);
  await page.route("**/v1/whoami", (route) => route.abort(), { times: 1 });
  await page.reload();
  await expectText(page.getByRole("alert"), /does not answer/);
  await page.reload();
  await expectText(page.getByRole("banner"), /wallboard/);
});

it("goes stale when calls hang, as well as when they fail", async () => {
  const page = await open(admitter.url, tokens.viewer);
  await expectText(page.getByRole("banner"), /Up to date/);
  await page.route("**/v1/status", () => {});
  await expectText(page.getByRole("banner"), /Stale \d+ s/);
  await expect.poll(() => page.title()).toBe("Stale · Surgegate");
});

it("tells a viewer what the role may not do", async () => {
  admitter.reconfigure({ mode: "shadow", rooms: { sale: {}, tickets: {} } });
  const page = await open(admitter.url, tokens.viewer);
  await expectText(page.getByRole("status"), /Shadow mode/);
  await button(page, "tickets").click();
  await expectText(page.getByRole("heading", { level: 1 }), "Room tickets");

  const panel = card(page, "Rate and controls");
  await expectText(panel, /Acting needs the operator role/);
  expect(await panel.getByRole("button", { disabled: true }).count()).toBe(6);
  await expectUsable(page);
  await link(page, "Audit desk").click();
  await expectText(page.getByRole("main"), /You may not see this.*role finance/);
});

it("says when the edge runs in another mode than the config's", async () => {
  await using fakes = await startFakeServices();
  Object.assign(fakes.room, { mode: "shadow", shadowQueued: 1200 });
  admitter.reconfigure({ edge: { url: fakes.url }, rooms: { sale: {} } });
  const page = await open(admitter.url, tokens.viewer);
  await expectText(page.getByRole("status"), /edge's mode is shadow. The config says enforce/);
  await expectText(card(page, "In line"), /1,200 would have been sent to the line/);
});

it("says what is not set up", async () => {
  const page = await open(admitter.url, tokens.all, PHONE);
  await expectText(page.getByRole("main"), /No rooms.*No campaigns.*No Envoy has reported/);
  await expectUsable(page);
  for (const name of ["Audit desk", "Reports"]) {
    await link(page, name).click();
    await expectText(page.getByRole("main"), /Reconciliation is not set up/);
  }
});

it("works behind a proxy that adds a path prefix", async () => {
  const page = await open(`${admitter.url}/healthz`);
  const paths = [];
  await page.route("**", async (route) => {
    const url = route.request().url();
    paths.push(new URL(url).pathname);
    await route.continue({ url: url.replace("/ops/", "/") });
  });
  await page.goto(`${admitter.url}/ops/`);
  await signIn(page, tokens.viewer);
  await expectText(page.getByRole("main"), /No rooms/);
  expect(paths.filter((path) => !path.startsWith("/ops/") && path !== "/favicon.ico")).toEqual([]);
});
