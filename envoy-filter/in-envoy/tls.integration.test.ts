import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:https";
import { join } from "node:path";
import { execa } from "execa";
import { describe, expect, it } from "vitest";
import { scratchFolder } from "../../test/support/fixtures.ts";
import { withPass } from "../testing/passes.ts";
import { startSite } from "../testing/site.ts";

describe("an https backend", () => {
  it.each([
    { host: "localhost", certifiedFor: "DNS:localhost", status: 200 },
    { host: "127.0.0.1", certifiedFor: "IP:127.0.0.1", status: 200 },
    { host: "localhost", certifiedFor: "DNS:other.example", status: 503 },
  ])(
    "at $host, certified for $certifiedFor, gives $status",
    async ({ host, certifiedFor, status }) => {
      using folder = scratchFolder();
      const [keyFile, caFile] = [join(folder.path, "key.pem"), join(folder.path, "cert.pem")];
      const subject = ["-subj", "/CN=test", "-addext", `subjectAltName=${certifiedFor}`];
      await execa`openssl req -x509 -newkey rsa:2048 -nodes ${subject} -keyout ${keyFile} -out ${caFile}`;
      const identity = { key: await readFile(keyFile), cert: await readFile(caFile) };
      await using backend = createServer(identity, (_request, response) => response.end());
      await once(backend.listen(0, "127.0.0.1"), "listening");

      const input = { backend: `https://${host}:${backend.address().port}`, filter: { caFile } };
      await using site = await startSite(input, { workers: 1 });
      expect((await site.get("/pay/a")).status).toBe(status);
      expect((await site.get("/sale/x", withPass())).status).toBe(status);
    },
  );
});
