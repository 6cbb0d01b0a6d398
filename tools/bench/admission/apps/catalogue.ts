// The stock apps as the benchmarks run them: how each starts, its routes, and what a visitor does.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { ConfigInput } from "../../../../contracts/config/config.ts";
import { parseScript } from "../../../rehearsal/script/parse.ts";
import type { Script } from "../../../rehearsal/script/schema.ts";
import { startOscar } from "../../../stock-apps/oscar.ts";
import { CUSTOMER_PASSWORD, type StockApp } from "../../../stock-apps/stock-app.ts";
import { startWordPress, type WordPressOptions } from "../../../stock-apps/wordpress.ts";

export const ROOM = "site";

export interface AppDefinition {
  start: (options: WordPressOptions) => Promise<StockApp>;
  /** Those of docs/guides/your-app.md, less the ones that no visit here would match. */
  routes: ConfigInput["routes"];
  visit: Script;
}

function readVisit(name: string): Script {
  const text = readFileSync(join(import.meta.dirname, name), "utf8");
  return parseScript(name, text, { PASSWORD: CUSTOMER_PASSWORD });
}

/**
 * Thousands of comments on one post would make the site slower as a run goes on, and its measured
 * capacity untrue. So comments are held for moderation, and deleted after ten seconds.
 */
const PREPARE_BLOG = [
  "update wordpress.wp_options set option_value = '1' where option_name = 'comment_moderation'",
  "set global event_scheduler = on",
  `create event wordpress.moderate on schedule every 5 second do delete from wordpress.wp_comments
   where user_id > 0 and comment_date_gmt < utc_timestamp() - interval 10 second`,
  // WordPress refuses a reader's second comment within 15 s, so every visitor needs an account.
  `insert into wordpress.wp_users
     (user_login, user_nicename, display_name, user_email, user_pass, user_registered)
   select name, name, name, concat(name, '@blog.example'), user_pass, user_registered
   from (select concat('customer', seq) as name from wordpress.seq_201_to_40000) as names
   join wordpress.wp_users on user_login = 'customer1'`,
];

async function startBlog(options: WordPressOptions): Promise<StockApp> {
  const blog = await startWordPress(options);
  try {
    for (const statement of PREPARE_BLOG) await blog.query(statement);
    return blog;
  } catch (error) {
    await blog.stop();
    throw error;
  }
}

export const APPS = {
  oscar: {
    start: (options) => startOscar({ ...options, hosts: ["127.0.0.1"], allowsGuests: true }),
    routes: [
      { path: "/basket/add/*", methods: ["POST"], class: "checkout", room: ROOM },
      { path: "/checkout/*", class: "checkout", room: ROOM },
      { path: "/*", class: "browse", room: ROOM },
    ],
    visit: readVisit("../../../stock-apps/oscar-visit.yaml"),
  },
  wordpress: {
    start: startBlog,
    routes: [
      { path: "/wp-comments-post.php", class: "checkout", room: ROOM },
      { path: "/*", class: "browse", room: ROOM },
    ],
    visit: readVisit("wordpress-visit.yaml"),
  },
} satisfies Record<string, AppDefinition>;
