import { type Command, Option } from "commander";
import { z } from "zod";
import { duration } from "../../contracts/config/values.ts";
import { installationCommand } from "../installation.ts";
import type { InviteOptions } from "../invites/mint-links.ts";
import { parsedBy } from "../program.ts";

const DEFAULT_LIFETIME = "7d";

const expiry = z
  .union(
    [
      duration.transform((ms) => Date.now() + ms),
      z.iso.datetime({ offset: true }).transform(Date.parse),
    ],
    {
      error:
        "expected a duration such as 48h, or a time with its zone, such as 2027-03-01T22:00:00+09:00",
    },
  )
  .refine((atMs) => atMs > Date.now(), { error: "that time has passed" })
  .refine((atMs) => !Number.isNaN(new Date(atMs).getTime()), { error: "that time is too far off" });

export function inviteCommand(): Command {
  return installationCommand("invite", "mint an invite link, or a CSV of links for a list")
    .argument("[account]", "whatever names one person in your system, such as a user id")
    .option("--room <name>", "the room; needed if the config has several")
    .option("--lane <name>", "one of the room's lanes (default: main)")
    .option("--url <page>", "the URL or path that the link opens (default: the room's first page)")
    .addOption(
      new Option("--expires <when>", "a duration, or a time with its zone")
        .argParser(parsedBy(expiry))
        .default(expiry.parse(DEFAULT_LIFETIME), DEFAULT_LIFETIME),
    )
    .option("--accounts <file>", "a list of accounts, one a line or as CSV; - is standard input")
    .option("--column <name>", "the list's column of accounts")
    .option("--encoding <name>", "the list's encoding", "utf-8")
    .option("--out <file>", "write to this file, not to standard output")
    .action(async (account: string | undefined, options: InviteOptions, command: Command) => {
      if ((account === undefined) === (options.accounts === undefined)) {
        command.error("give either one account, or a list with --accounts");
      }
      const { mintLinks } = await import("../invites/mint-links.ts");
      await mintLinks(account, options);
    });
}
