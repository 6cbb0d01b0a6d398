import { MAX_PASS_COOKIES } from "../../contracts/tokens/pass.ts";
import { cookiesNamed } from "../http/cookies.ts";

/** The tokens to try, in order: an app's header, then a browser's first few cookies. */
export function tokensIn(request: Request, headerName: string, cookieName: string): string[] {
  const header = request.headers.get(headerName);
  const cookies = cookiesNamed(request, cookieName).slice(0, MAX_PASS_COOKIES);
  return header === null ? cookies : [header, ...cookies];
}
