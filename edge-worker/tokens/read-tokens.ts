import { MAX_PASS_COOKIES } from "../../contracts/tokens/pass.ts";
import { cookiesNamed } from "../http/cookies.ts";

/**
 * The valid tokens of a request, as `read` gives them: the one in an app's header, or else those
 * in a browser's first few cookies. A browser has several cookies of one name when one was set for
 * the host and another for `cookieDomain`, or only one of them is partitioned.
 */
export async function validTokensIn<Token>(
  request: Request,
  names: { header: string; cookie: string },
  read: (text: string) => Promise<Token | undefined>,
): Promise<Token[]> {
  const header = request.headers.get(names.header);
  const fromHeader = header === null ? undefined : await read(header);
  if (fromHeader !== undefined) return [fromHeader];

  const tokens: Token[] = [];
  const cookies = cookiesNamed(request, names.cookie);
  for (const [index, text] of cookies.entries()) {
    if (index === MAX_PASS_COOKIES) break;
    // A Set would drop repeats too, but it has to hash every token.
    if (cookies.indexOf(text) < index) continue;
    const token = await read(text);
    if (token !== undefined) tokens.push(token);
  }
  return tokens;
}
