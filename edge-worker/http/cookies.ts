/** The values of the cookies of one name. Hono's parser would give only the first. */
export function cookiesNamed(request: Request, name: string): string[] {
  const header = request.headers.get("cookie") ?? "";
  const prefix = `${name}=`;
  const values: string[] = [];
  // Some proxies join Cookie lines with a comma.
  for (const line of header.split(",")) {
    for (const padded of line.split(";")) {
      const pair = padded.trim();
      if (pair.startsWith(prefix)) values.push(pair.slice(prefix.length));
    }
  }
  return values;
}

/** A `Set-Cookie` value. `Secure` follows the request, so that plain http works on loopback. */
export function cookie(request: Request, name: string, value: string, seconds: number): string {
  const secure = request.url.startsWith("https:") ? "; Secure" : "";
  return `${name}=${value}; Path=/; Max-Age=${seconds}; HttpOnly; SameSite=Lax${secure}`;
}
