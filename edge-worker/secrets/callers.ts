import { type ApiToken, bearerToken, readTokenEntries } from "../../contracts/tokens/api-tokens.ts";
import { MIN_SECRET_LENGTH } from "../../contracts/tokens/keys.ts";
import type { Env } from "../env.ts";

const encoder = new TextEncoder();

function matchesSecret(given: string, secret: string): boolean {
  const [a, b] = [encoder.encode(given), encoder.encode(secret)];
  if (secret.length < MIN_SECRET_LENGTH || a.length !== b.length) return false;
  return crypto.subtle.timingSafeEqual(a, b);
}

/** A self-hosted Worker asks its host, which follows the tokens file. */
async function currentTokens(env: Env): Promise<string> {
  if (env.TOKENS_FILE === undefined) return env.SURGEGATE_TOKENS ?? "";
  return (await env.TOKENS_FILE.fetch("http://tokens/")).text();
}

/** The entry of `SURGEGATE_TOKENS` that has this token. */
export async function apiTokenOf(given: string, env: Env): Promise<ApiToken | undefined> {
  const entries = readTokenEntries(await currentTokens(env));
  return entries.find(({ token }) => matchesSecret(given, token));
}

export interface Caller {
  name: string;
  isAdmitter: boolean;
  mayControl: boolean;
}

/** The admitter holds the control key. Operators are those of `SURGEGATE_TOKENS` with that role. */
export async function callerOf(request: Request, env: Env): Promise<Caller | undefined> {
  const given = bearerToken(request.headers.get("authorization"));
  if (given === undefined) return undefined;
  if (matchesSecret(given, env.SURGEGATE_CONTROL_KEY?.trim() ?? "")) {
    return { name: "surgegate", isAdmitter: true, mayControl: true };
  }
  const holder = await apiTokenOf(given, env);
  if (holder === undefined) return undefined;
  return { name: holder.name, isAdmitter: false, mayControl: holder.roles.includes("operator") };
}
