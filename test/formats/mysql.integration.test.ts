import { execa } from "execa";
import { afterAll, beforeAll, it } from "vitest";
import { startMysql } from "../../lab/stack/mysql.ts";
import { loadConfig } from "../../service/config/load.ts";
import { scratchFolder } from "../support/fixtures.ts";
import { mysqlClient } from "../support/mysql.ts";
import { expectWholeBooks } from "./books.ts";
import { copyOfRelease, RELEASES } from "./fixture.ts";

const folder = scratchFolder();
let mysql;
beforeAll(async () => {
  mysql = await startMysql({ dataDir: folder.path });
});
afterAll(async () => {
  await mysql?.stop("SIGKILL");
  folder.remove();
});

it.each(RELEASES)("opens the books that release %s stored in MySQL", async (release) => {
  using copy = copyOfRelease(release);
  const name = `release_${release.replaceAll(".", "_")}`;
  const database = { url: await mysql.database(name) };
  const [program, ...args] = await mysqlClient("mysql", mysql);
  await execa(program, [...args, name], { inputFile: copy.at("books.mysql.sql") });
  const { config } = await loadConfig({ config: copy.at("surgegate.yaml") });
  await expectWholeBooks({ ...config, database }, folder.path);
});
