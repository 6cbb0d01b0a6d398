// How the ledger and reconciliation connect to MySQL.
import { connect, isIP, type Socket } from "node:net";
import type { ConnectionOptions, SslOptions } from "mysql2";
import type { StoreTls } from "./tls.ts";

/** The driver checks that a certificate names the server only when it is told to. */
function sslOptions(url: URL, tls: StoreTls | undefined): SslOptions | undefined {
  if (tls !== undefined) return { ...tls, verifyIdentity: true };
  const inUrl = url.searchParams.get("ssl");
  if (!inUrl?.startsWith("{")) return undefined;
  return { verifyIdentity: true, ...(JSON.parse(inUrl) as SslOptions) };
}

/**
 * The driver does not pass an IP address on to Node's TLS, which then checks the certificate against
 * the socket's `_host`, or against "localhost" if there is none. Node sets `_host` only for a name.
 */
function socketToAddress({ config }: { config: { host: string; port: number } }): Socket {
  const { host, port } = config;
  return Object.assign(connect({ host, port, noDelay: true, keepAlive: true }), { _host: host });
}

export function mysqlOptions(uri: string, tls: StoreTls | undefined): ConnectionOptions {
  const url = new URL(uri);
  const ssl = sslOptions(url, tls);
  if (ssl === undefined) return { uri };
  const isAddress = isIP(url.hostname.replace(/[[\]]/g, "")) !== 0;
  return { uri, ssl, ...(isAddress && { stream: socketToAddress }) };
}
