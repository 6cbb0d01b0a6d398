/** The values of the cookies of one name. Hono's parser would give only the first. */
export function cookiesNamed(request: Request, name: string): string[] {
  const header = request.headers.get("cookie");
  if (header === null) return [];
  const prefix = `${name}=`;
  return header
    .split(/[;,]/)
    .map((pair) => pair.trim())
    .filter((pair) => pair.startsWith(prefix))
    .map((pair) => pair.slice(prefix.length));
}

/** A `Set-Cookie` value. `Secure` follows the request, so that plain http works on loopback. */
export function cookie(request: Request, name: string, value: string, seconds: number): string {
  const secure = request.url.startsWith("https:") ? "; Secure" : "";
  return `${name}=${value}; Path=/; Max-Age=${seconds}; HttpOnly; SameSite=Lax${secure}`;
}
