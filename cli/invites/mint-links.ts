// What `surgegate invite` does: it mints one link, or one for each account of a list.
import { createReadStream } from "node:fs";
import { open } from "node:fs/promises";
import type { Config } from "../../contracts/config/config.ts";
import { checkLane, inviteTarget } from "../../contracts/config/invites.ts";
import { messageOf, SurgegateError } from "../../contracts/errors.ts";
import { MAIN_LANE } from "../../contracts/messages/lanes.ts";
import { inviteLink, mintInvite, parseInviteKeys } from "../../contracts/tokens/invite.ts";
import { type InstallationOptions, openInstallation } from "../installation.ts";
import { badList, readAccountList } from "./account-list.ts";
import { linksCsv } from "./links-csv.ts";

const MAX_LIST_MEGABYTES = 16;
const OWNER_ONLY = 0o600;

export interface InviteOptions extends InstallationOptions {
  room?: string;
  lane?: string;
  url?: string;
  /** When the invites expire, in milliseconds since 1970. */
  expires: number;
  accounts?: string;
  column?: string;
  encoding: string;
  out?: string;
}

type Mint = (account: string, lane?: string) => Promise<{ invite: string; link: string }>;

function onlyRoom({ rooms }: Config): string {
  const [room, ...others] = Object.keys(rooms);
  if (room !== undefined && others.length === 0) return room;
  const known = Object.keys(rooms).join(", ") || "none";
  throw new SurgegateError("unknown_room", `name a room with --room; the config has ${known}`);
}

async function openMint(options: InviteOptions): Promise<Mint> {
  const { loaded, secrets } = await openInstallation(options);
  const { config } = loaded;
  const room = options.room ?? onlyRoom(config);
  const page = inviteTarget(config, { ...options, room });
  const keysText = secrets.optional("SURGEGATE_INVITE_KEYS");
  if (keysText === undefined) {
    const fix = 'set it as in the Worker, or give --data the folder of "surgegate up"';
    throw new SurgegateError("bad_secret", `SURGEGATE_INVITE_KEYS is not set: ${fix}`);
  }
  const keys = parseInviteKeys(keysText);
  const lanes = [MAIN_LANE, ...Object.keys(config.rooms[room]?.lanes ?? {})];
  return async (account, written = options.lane) => {
    const inOtherCase = lanes.find((it) => it.toLowerCase() === written?.toLowerCase());
    const lane = lanes.find((it) => it === written) ?? inOtherCase ?? written;
    checkLane(config, room, lane);
    const invite = await mintInvite(keys, { room, account, lane, expiresAtMs: options.expires });
    return { invite, link: inviteLink(page, invite) };
  };
}

async function readWithinLimit(source: AsyncIterable<Buffer>): Promise<Buffer> {
  const chunks = [];
  let size = 0;
  for await (const chunk of source) {
    size += chunk.length;
    if (size > MAX_LIST_MEGABYTES * 2 ** 20) {
      throw badList(`it is over ${MAX_LIST_MEGABYTES} MB; split it`);
    }
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

async function readText(file: string, encoding: string): Promise<string> {
  const bytes = await readWithinLimit(file === "-" ? process.stdin : createReadStream(file));
  const text = new TextDecoder(encoding).decode(bytes);
  if (!text.includes("\ufffd") && !text.includes("\0")) return text;
  const fix = "save it as CSV UTF-8, or give --encoding, such as shift_jis, windows-1252 or utf-16";
  throw badList(`it is not ${encoding} text; ${fix}`);
}

async function mintForList(file: string, mint: Mint, options: InviteOptions): Promise<string> {
  const text = await readText(file, options.encoding);
  const { header, accounts, repeats } = readAccountList(text, options.column);
  const rows = [];
  for (const { account, lane, line, cells } of accounts) {
    const minted = await mint(account, lane).catch((error: unknown) => {
      throw badList(messageOf(error), line);
    });
    rows.push({ account, cells, ...minted });
  }
  const leftOut = repeats === 0 ? "" : ` Repeated accounts left out: ${repeats}.`;
  const until = new Date(options.expires).toISOString();
  console.error(`Links minted: ${rows.length}, valid until ${until}.${leftOut}`);
  if (!options.json) return linksCsv(header, rows);
  return `${JSON.stringify(rows.map(({ account, invite, link }) => ({ account, invite, link })))}\n`;
}

async function mintForOne(account: string, mint: Mint, { json }: InviteOptions): Promise<string> {
  const minted = await mint(account);
  return `${json ? JSON.stringify({ account, ...minted }) : minted.link}\n`;
}

/** A link lets anyone take its account's place, so only this user may read the file. */
async function writePrivately(path: string, text: string): Promise<void> {
  await using file = await open(path, "w", OWNER_ONLY);
  // A file that existed has kept its permissions. Those of a device or a pipe are not ours to change.
  if ((await file.stat()).isFile()) await file.chmod(OWNER_ONLY);
  await file.writeFile(text);
}

/** Nothing is written unless every account is good. */
export async function mintLinks(
  account: string | undefined,
  options: InviteOptions,
): Promise<void> {
  const { accounts: file = "", out } = options;
  const mint = await openMint(options);
  const text =
    account === undefined
      ? await mintForList(file, mint, options).catch((cause: unknown) => {
          throw new SurgegateError("bad_list", `${file}: ${messageOf(cause)}`, { cause });
        })
      : await mintForOne(account, mint, options);
  if (out === undefined) return void process.stdout.write(text);
  await writePrivately(out, text).catch((cause: unknown) => {
    throw new SurgegateError("cannot_write", `${out} was not written: ${messageOf(cause)}`);
  });
}
