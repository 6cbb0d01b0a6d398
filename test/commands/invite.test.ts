import { chmodSync, existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { surgegate } from "../support/cli.ts";
import { scratchFolder } from "../support/fixtures.ts";

const CONFIG = `
edge: { url: "https://shop.example" }
routes: [{ path: /sale/*, class: browse, room: sale }]
rooms: { sale: {} }
`;

function inviteListed(folder, input) {
  writeFileSync(join(folder, "surgegate.yaml"), CONFIG);
  const env = { SURGEGATE_INVITE_KEYS: `first:${"k".repeat(32)}` };
  return surgegate(["invite", "--accounts", "-", "--out", "links.csv"], {
    cwd: folder,
    env,
    input,
  });
}

describe("surgegate invite", () => {
  it("lets only its owner read the links, also when it replaces a file that others could read", async () => {
    using folder = scratchFolder();
    const out = join(folder.path, "links.csv");
    writeFileSync(out, "an earlier, longer list\n".repeat(100));
    chmodSync(out, 0o644);
    const { exitCode, stderr } = await inviteListed(folder.path, "kim\nkei\n");
    expect(exitCode, stderr).toBe(0);
    expect(statSync(out).mode & 0o777).toBe(0o600);
    const links = readFileSync(out, "utf8");
    expect(links.match(/surgegate_invite=/g)).toHaveLength(2);
    expect(links).not.toContain("earlier");
  });

  it("refuses a list of over 16 MB on standard input, and writes nothing", async () => {
    using folder = scratchFolder();
    const { exitCode, stderr } = await inviteListed(folder.path, "kim\n".repeat(4 * 2 ** 20 + 1));
    expect(stderr).toContain("it is over 16 MB");
    expect(exitCode).toBe(1);
    expect(existsSync(join(folder.path, "links.csv"))).toBe(false);
  });
});
