import { randomInt } from "node:crypto";
import { execa } from "execa";
import { expect, it, onTestFinished, vi } from "vitest";
import { freePort } from "./ports.ts";

vi.mock("node:crypto", { spy: true });

it("does not choose a port that another process has chosen and is yet to listen on", async () => {
  const program = `
    const { freePort } = await import(${JSON.stringify(new URL("ports.ts", import.meta.url))});
    process.send(await freePort());
    process.on("message", () => {});`;
  const other = execa(process.execPath, ["--eval", program], { ipc: true, reject: false });
  onTestFinished(() => void other.kill());
  const chosen = await other.getOneMessage();

  vi.mocked(randomInt).mockReturnValueOnce(chosen);
  expect(await freePort()).not.toBe(chosen);
  expect(randomInt).toHaveReturnedWith(chosen);
  expect(await freePort(chosen)).toBe(chosen);
});
