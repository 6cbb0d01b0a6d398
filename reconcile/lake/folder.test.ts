import { copyFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { scratchFolder } from "../../test/support/fixtures.ts";
import { FolderLake } from "./folder.ts";

it("keeps files encrypted, once, and gives them back only untouched and with the key", async () => {
  using folder = scratchFolder();
  const [plain, back] = [join(folder.path, "plain"), join(folder.path, "back")];
  const stored = (name) => join(folder.path, "lake", `${name}.enc`);
  const lake = new FolderLake(join(folder.path, "lake"), ["one key"]);
  const content = "customer-ann ".repeat(200_000);
  writeFileSync(plain, content);

  expect([await lake.put("a/b", plain), await lake.put("a/b", plain)]).toEqual([true, false]);
  expect(readFileSync(stored("a/b")).includes("customer-ann")).toBe(false);
  expect([await lake.get("a/b", back), await lake.get("a/c", back)]).toEqual([true, false]);
  expect(readFileSync(back, "utf8") === content).toBe(true);

  await expect(new FolderLake(lake.location, ["another"]).get("a/b", back)).rejects.toThrow(
    "SURGEGATE_LAKE_KEY",
  );
  copyFileSync(stored("a/b"), stored("a/c"));
  await expect(lake.get("a/c", back)).rejects.toThrow("cannot be decrypted");
  writeFileSync(stored("a/b"), readFileSync(stored("a/b")).subarray(0, -1));
  await expect(lake.get("a/b", back)).rejects.toThrow("cannot be decrypted");
  expect(existsSync(back)).toBe(false);
});
