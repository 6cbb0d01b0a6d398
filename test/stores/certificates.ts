import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { Secrets } from "../../service/secrets.ts";

const NEW_KEY = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes"];

/** Makes two CAs, and certificates from the first. Each is the paths of its `cert` and its `key`. */
export async function makeCertificates(folder) {
  async function make(name, issuer?, altName?) {
    const [cert, key] = [join(folder, `${name}.crt`), join(folder, `${name}.key`)];
    const args = ["-subj", `/CN=${name}`, "-keyout", key, "-out", cert];
    if (issuer) {
      args.push("-CA", issuer.cert, "-CAkey", issuer.key, "-addext", "basicConstraints=CA:FALSE");
    }
    if (altName) args.push("-addext", `subjectAltName=${altName}`);
    await execa`openssl req -x509 ${NEW_KEY} ${args}`;
    return { cert, key };
  }
  const ca = await make("ca");
  const client = await make("surgegate", ca);
  return {
    ca,
    client,
    otherCa: await make("other-ca"),
    forAddress: await make("address", ca, "IP:127.0.0.1"),
    forLocalhost: await make("localhost", ca, "DNS:localhost"),
    /** A store's secrets. The CA is given as text and the others as files, to try both ways. */
    secretsOf(store, { trusting = ca, hasCertificate = true, more = {} } = {}) {
      const prefix = `SURGEGATE_${store}_TLS`;
      const own = { [`${prefix}_CERT_FILE`]: client.cert, [`${prefix}_KEY_FILE`]: client.key };
      const trusted = { [`${prefix}_CA`]: readFileSync(trusting.cert, "utf8") };
      return new Secrets({ ...trusted, ...(hasCertificate && own), ...more });
    },
  };
}

/** Puts a certificate and its key where a server reads them. */
export function install(from, to) {
  copyFileSync(from.cert, to.cert);
  copyFileSync(from.key, to.key);
}
