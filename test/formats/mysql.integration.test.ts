import { execa } from "execa";
import { it } from "vitest";
import { loadConfig } from "../../service/config/load.ts";
import { mysqlClient, mysqlForTests } from "../support/mysql.ts";
import { expectWholeBooks } from "./books.ts";
import { copyOfRelease, RELEASES } from "./fixture.ts";

const mysql = mysqlForTests();

it.each(RELEASES)("opens the books that release %s stored in MySQL", async (release) => {
  using copy = copyOfRelease(release);
  const name = `release_${release.replaceAll(".", "_")}`;
  const database = { url: await mysql.database(name) };
  const [program, ...args] = await mysqlClient("mysql", mysql);
  await execa(program, [...args, name], { inputFile: copy.at("books.mysql.sql") });
  const { config } = await loadConfig({ config: copy.at("surgegate.yaml") });
  await expectWholeBooks({ ...config, database }, copy.dataDir);
});
