import { once } from "node:events";
import { readFileSync } from "node:fs";
import { request } from "node:http";
import { createServer } from "node:https";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { execa } from "execa";
import { bind } from "../../service/http/listen.ts";
import { scratchFolder } from "./fixtures.ts";

async function selfSignedCertificate() {
  using folder = scratchFolder();
  const [key, cert] = [join(folder.path, "key.pem"), join(folder.path, "cert.pem")];
  await execa`openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -keyout ${key} -out ${cert}`;
  return { key: readFileSync(key), cert: readFileSync(cert) };
}

const ignoreDisconnect = () => undefined;

function headOf({ statusCode, statusMessage, rawHeaders }) {
  const lines = rawHeaders.map((text, index) => (index % 2 === 0 ? `${text}: ` : `${text}\r\n`));
  return `HTTP/1.1 ${statusCode} ${statusMessage}\r\n${lines.join("")}\r\n`;
}

/**
 * Serves https on loopback for any host name, as Cloudflare does in front of the Worker.
 * `upstreamFor(hostname)` gives the plain http URL that answers a host: for the Worker, its
 * `urlForProxy`. `urlOf("www.shop.test")` is then the origin for a browser to open.
 */
export async function startHttpsProxy(upstreamFor) {
  const forward = ({ url, method, headers }) =>
    request(upstreamFor(new URL(`https://${headers.host}`).hostname), {
      path: url,
      method,
      headers: { ...headers, "x-forwarded-proto": "https" },
      agent: false,
    });

  const server = createServer(await selfSignedCertificate(), (incoming, outgoing) => {
    const upstream = forward(incoming).on("error", () => outgoing.destroy());
    upstream.on("response", (answer) => {
      if (outgoing.destroyed) return void answer.destroy();
      outgoing.writeHead(answer.statusCode, answer.rawHeaders).flushHeaders();
      pipeline(answer, outgoing, ignoreDisconnect);
    });
    incoming.pipe(upstream);
  });
  server.on("upgrade", (incoming, socket) => {
    socket.on("error", ignoreDisconnect);
    forward(incoming)
      .on("error", () => socket.destroy())
      .on("response", () => socket.destroy())
      .on("upgrade", (answer, upstream, firstBytes) => {
        socket.write(headOf(answer));
        socket.write(firstBytes);
        pipeline(socket, upstream, socket, ignoreDisconnect);
      })
      .end();
  });
  const sockets = new Set();
  server.on("connection", (socket) => sockets.add(socket));

  const port = await bind(server, { host: "127.0.0.1", port: 0 });
  const stop = async () => {
    for (const socket of sockets) socket.destroy();
    await once(server.close(), "close");
  };
  return { port, urlOf: (host) => `https://${host}:${port}`, stop, [Symbol.asyncDispose]: stop };
}
