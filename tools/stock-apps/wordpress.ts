// Debian's WordPress, on PHP's own web server and MariaDB.
import { copyFile, cp, glob } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { z } from "zod";
import { invariant } from "../../contracts/errors.ts";
import { packageFile } from "../../service/package-file.ts";
import { libraryEnvironment, unpackAptPackages } from "../programs/apt.ts";
import { answersOk, startChild } from "../programs/child.ts";
import { cachedFolder } from "../programs/find.ts";
import { freePort, urlOf } from "../programs/ports.ts";
import { createMariadbData, type Mariadb, startMariadb } from "./mariadb.ts";
import {
  CUSTOMER_PASSWORD,
  fingerprintOf,
  type StockApp,
  type StockAppOptions,
} from "./stock-app.ts";

const SITE = packageFile("tools/stock-apps/wordpress-site");
const DOCUMENT_ROOT = "usr/share/wordpress";
const CUSTOMERS = 200;
const PHP_EXTENSIONS = ["mysqlnd", "mysqli", "ctype", "iconv"];

const PACKAGES = {
  // With its dependencies, WordPress would bring Apache.
  alone: ["wordpress", "wordpress-theme-twentytwentyone", "libjs-underscore", "mariadb-server"],
  withDependencies: [
    // These patterns match PHP's packages, which have its version in their names, as in php8.2-cli.
    ...["cli", "common", "mysql", "opcache"].map(
      (part) => `?and(?name(^php[0-9.]+-${part}$),?not(?virtual))`,
    ),
    "mariadb-server-core",
    "mariadb-client-core",
  ],
};

export interface WordPressOptions extends StockAppOptions {
  /** The address by which visitors know the site. WordPress redirects every other one to it. */
  siteUrl: string;
}

const commentsSchema = z.array(z.object({ author: z.string(), text: z.string() }));

export interface WordPress extends StockApp {
  /** The comments by signed-in readers in the site's own database, oldest first. */
  comments: () => Promise<z.output<typeof commentsSchema>>;
  /** Runs SQL on the site's database server, where its tables are `wordpress.wp_*`. */
  query: Mariadb["query"];
}

interface PhpCommand {
  file: string;
  args: string[];
  env: NodeJS.ProcessEnv;
}

async function findIn(folder: string, pattern: string): Promise<string> {
  const [found] = await Array.fromAsync(glob(pattern, { cwd: folder }));
  invariant(found !== undefined, `Debian's PHP packages hold ${pattern}`);
  return join(folder, found);
}

async function phpCommand(
  unpacked: string,
  database: Mariadb,
  siteUrl: string,
): Promise<PhpCommand> {
  const settings = [
    `extension_dir=${await findIn(unpacked, "usr/lib/php/20*")}`,
    ...PHP_EXTENSIONS.map((name) => `extension=${name}`),
    "zend_extension=opcache",
    "display_errors=0",
    "log_errors=1",
    // WordPress mails the author about each comment. This command discards the mail.
    "sendmail_path=true",
  ];
  return {
    file: await findIn(unpacked, "usr/bin/php[0-9]*"),
    args: ["--no-php-ini", ...settings.flatMap((setting) => ["--define", setting])],
    env: {
      ...(await libraryEnvironment(unpacked)),
      SITE_DATABASE: database.address,
      SITE_URL: siteUrl,
    },
  };
}

/** Fills the folder with the unpacked packages, and with an installed database to copy from. */
async function install(folder: string): Promise<void> {
  console.error("Fetching WordPress, PHP and MariaDB from this system's apt sources.");
  await unpackAptPackages(folder, PACKAGES);
  const wordpress = join(folder, DOCUMENT_ROOT);
  await copyFile(join(SITE, "wp-config.php"), join(wordpress, "wp-config.php"));

  await createMariadbData(folder, join(folder, "data"));
  const database = await startMariadb(folder, join(folder, "data"));
  try {
    await database.query("create database wordpress");
    const { file, args, env } = await phpCommand(folder, database, "http://127.0.0.1");
    const script = [join(SITE, "set-up.php"), wordpress, String(CUSTOMERS), CUSTOMER_PASSWORD];
    await execa(file, [...args, ...script], { env });
  } finally {
    await database.stop();
  }
}

async function readComments(database: Mariadb): ReturnType<WordPress["comments"]> {
  const rows = await database.query(`
    select comment_author as author, comment_content as text
    from wordpress.wp_comments where user_id > 0 order by comment_ID`);
  return commentsSchema.parse(rows);
}

/** It has a post at /hello-world/, and `customer1` can sign in. */
export async function startWordPress(options: WordPressOptions): Promise<WordPress> {
  const { dataDir, siteUrl, workers = 2, onLine } = options;
  const installed = await cachedFolder(`wordpress-${await fingerprintOf(SITE)}`, install);
  await cp(join(installed, "data"), dataDir, { recursive: true });

  await using started = new AsyncDisposableStack();
  const database = await startMariadb(installed, dataDir);
  started.defer(database.stop);

  const port = await freePort();
  const url = urlOf(port);
  const { file, args, env } = await phpCommand(installed, database, siteUrl);
  const server = await startChild({
    name: "WordPress",
    file,
    args: [...args, "--server", `127.0.0.1:${port}`, "--docroot", join(installed, DOCUMENT_ROOT)],
    // PHP forks this many workers, at least two, and serves from its first process as well.
    env: { ...env, ...(workers > 1 && { PHP_CLI_SERVER_WORKERS: String(workers) }) },
    isReady: answersOk(`${url}/wp-login.php`),
    onLine,
  });
  // PHP does not pass a signal on to its workers, and only SIGKILL is sent to the whole group.
  started.defer(() => server.stop("SIGKILL"));

  const running = started.move();
  return {
    url,
    stop: () => running.disposeAsync(),
    comments: () => readComments(database),
    query: database.query,
  };
}
