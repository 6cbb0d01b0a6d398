// Serves the console's static files. They hold no data, so they need no token.
import { readFile } from "node:fs/promises";
import { etag } from "hono/etag";
import { type Api, createApi } from "../../service/http/api.ts";
import { packageFile } from "../../service/package-file.ts";

const FILES = [
  { path: "/", name: "index.html", type: "text/html; charset=utf-8" },
  { path: "/console/main.js", name: "main.js", type: "text/javascript; charset=utf-8" },
  { path: "/console/main.css", name: "main.css", type: "text/css; charset=utf-8" },
  { path: "/console/inter.woff2", name: "inter.woff2", type: "font/woff2" },
  { path: "/console/icon.svg", name: "icon.svg", type: "image/svg+xml" },
];

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "font-src 'self'",
  "img-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  // The console sends forms by script. A native submission could put the token in a URL.
  "form-action 'none'",
  "frame-ancestors 'none'",
  // With no Trusted Types policy allowed, the browser refuses to turn any string into markup.
  "require-trusted-types-for 'script'",
  "trusted-types 'none'",
];

const HEADERS = {
  "content-security-policy": POLICY.join("; "),
  "x-content-type-options": "nosniff",
  "referrer-policy": "no-referrer",
  "cache-control": "no-cache",
};

export function consoleFilesApi(): Api {
  const api = createApi();
  for (const { path, name, type } of FILES) {
    api.get(path, etag(), async (c) => {
      const body = await readFile(packageFile(`dist/console/${name}`));
      return c.body(body, 200, { ...HEADERS, "content-type": type });
    });
  }
  return api;
}
