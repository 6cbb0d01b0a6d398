// Installs Surgegate as a user would: outside the checkout, with the machine's own Node and npm.
import { existsSync } from "node:fs";
import { cp, mkdir, symlink, writeFile } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { execa } from "execa";
import { expect } from "vitest";
import { packageFile } from "../../service/package-file.ts";
import { whenUp } from "../support/cli.ts";

export const INSTALL_LIMIT_MS = 900_000;

/** Our npm scripts put Node 24 on PATH and describe this package in the environment. */
function usersEnvironment(...programFolders) {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(npm_(package|lifecycle|config_(local_)?prefix)|NODE$)/.test(name),
  );
  const folders = process.env.PATH.split(delimiter).filter((it) => !it.includes("node_modules"));
  return {
    ...Object.fromEntries(inherited),
    PATH: [...programFolders, ...folders].join(delimiter),
    npm_config_prefer_offline: "true",
    npm_config_audit: "false",
  };
}

export function shellIn(cwd, ...programFolders) {
  return execa({ cwd, extendEnv: false, env: usersEnvironment(...programFolders) });
}

/** What a commit of the work tree would hold. */
export async function copySources(folder) {
  const git = execa({ cwd: packageFile("."), lines: true });
  const { stdout: files } = await git`git ls-files --cached --others --exclude-standard`;
  for (const file of files) {
    if (existsSync(packageFile(file))) await cp(packageFile(file), join(folder, file));
  }
  return folder;
}

export async function packTarball(scratch) {
  const sources = await copySources(join(scratch, "sources"));
  await symlink(packageFile("node_modules"), join(sources, "node_modules"));
  const { stdout } = await shellIn(sources)({ lines: true })`npm pack --pack-destination ..`;
  return join(scratch, stdout.at(-1));
}

export async function packFromGit(scratch) {
  const { stdout } = await shellIn(scratch)({ lines: true })`npm pack ${await gitUrl(scratch)}`;
  return join(scratch, stdout.at(-1));
}

export async function gitUrl(scratch) {
  const sources = await copySources(join(scratch, "repository"));
  const git = execa({ cwd: sources });
  await git`git init`;
  await git`git add --all`;
  await git`git -c user.name=test -c user.email=test@example.invalid commit --no-gpg-sign -m Sources`;
  return `git+file://${sources}`;
}

export async function emptyProject(folder) {
  await mkdir(folder);
  await writeFile(join(folder, "package.json"), '{ "private": true, "type": "module" }');
  return shellIn(folder, join(folder, "node_modules/.bin"));
}

/** Gives a shell in an empty folder, with `surgegate` on its PATH. */
export async function installGlobally(scratch, tarball) {
  const [prefix, folder] = [join(scratch, "global"), join(scratch, "empty")];
  await mkdir(folder);
  const shell = shellIn(folder, join(prefix, "bin"));
  await shell`npm install --global --prefix ${prefix} ${tarball}`;
  return shell;
}

/** One purchase and the console, which between them need the Worker, the Wasm and the Lua. */
export async function expectStackToWork(shell) {
  await shell`surgegate init`;
  const up = shell({ reject: false })`surgegate up --json`;
  const { edge, envoy, admitter, sidecar, token } = await whenUp(up);

  const walkIn = await fetch(`${edge}/sale/`);
  expect(walkIn.status).toBe(200);
  expect(walkIn.headers.get("set-cookie")).toContain("surgegate_pass_sale=");
  expect((await fetch(`${envoy}/sale/`)).status).toBe(403);

  const reward = async () => {
    const response = await fetch(`${sidecar}/v1/campaigns/giveaway/rewards`, {
      method: "POST",
      headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
      body: JSON.stringify({ transactionSn: "first", userId: "someone", rewardAmount: 200 }),
    });
    return response.json();
  };
  await expect.poll(reward).toMatchObject({ outcome: "granted", rewardAmount: 200 });
  expect(await (await fetch(`${admitter}/`)).text()).toContain("<script");

  up.kill("SIGTERM");
  expect((await up).exitCode).toBe(0);
  await expect(fetch(edge)).rejects.toThrow("fetch failed");
}
