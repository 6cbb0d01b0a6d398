// The certificates for a TLS connection to Redis, a SQL database or Kafka.
import { X509Certificate } from "node:crypto";
import { createSecureContext } from "node:tls";
import { messageOf, SurgegateError } from "../../contracts/errors.ts";
import type { SecretName, Secrets } from "../secrets.ts";

type Store = "REDIS" | "DATABASE" | "KAFKA" | "PAYMENTS";

/** PEM text, under the names that Node's `tls.connect` uses. */
export interface StoreTls {
  /** Replaces the public CAs that Node trusts. */
  ca?: string;
  cert?: string;
  key?: string;
}

function check(problem: string, parse: () => unknown): void {
  try {
    parse();
  } catch (cause) {
    throw new SurgegateError("bad_secret", `${problem} (${messageOf(cause)})`, { cause });
  }
}

/**
 * Returns undefined if the connection does not use TLS. Setting any of the store's certificates turns
 * TLS on, so that nobody who has set one sends a password in clear text by mistake.
 */
export function storeTls(store: Store, secrets?: Secrets, isOn = false): StoreTls | undefined {
  const nameOf = (part: string): SecretName => `SURGEGATE_${store}_TLS_${part}`;
  const [ca, cert, key] = ["CA", "CERT", "KEY"].map((part) => secrets?.optional(nameOf(part)));
  if (!isOn && !ca && !cert && !key) return undefined;

  // Node would ignore a CA that it cannot parse, and then blame the server's certificate.
  if (ca) {
    const problem = `${nameOf("CA")} is not a PEM certificate; a path goes in ${nameOf("CA")}_FILE`;
    check(problem, () => new X509Certificate(ca));
  }
  if (!cert && !key) return { ...(ca && { ca }) };

  const both = `${nameOf("CERT")} and ${nameOf("KEY")}`;
  if (!cert || !key) throw new SurgegateError("bad_secret", `set both ${both}, or neither`);
  const problem = `${both} must be a PEM certificate and its own key, with no passphrase`;
  check(problem, () => createSecureContext({ cert, key }));
  return { ...(ca && { ca }), cert, key };
}
