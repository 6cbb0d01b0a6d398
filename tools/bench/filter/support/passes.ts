import { createHmac, randomBytes } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import {
  NETWORK_HEADER,
  NO_NETWORK,
  passAudience,
  WORKER_PROOF_MESSAGE,
} from "../../../../contracts/tokens/pass.ts";

export const KEY = { id: "bench", secret: randomBytes(32).toString("hex") };
export const COOKIE = "surgegate_pass_sale";

const encode = (value: object): string => Buffer.from(JSON.stringify(value)).toString("base64url");

function newPass(): string {
  const iat = Math.floor(Date.now() / 1000);
  const jti = randomBytes(16).toString("base64url");
  const claims = { aud: passAudience("sale"), jti, iat, exp: iat + 3600, net: NO_NETWORK };
  const message = `${encode({ alg: "HS256", kid: KEY.id })}.${encode(claims)}`;
  return `${message}.${createHmac("sha256", KEY.secret).update(message).digest("base64url")}`;
}

/** Writes a wrk script that sends `count` new passes in turn, and returns its path. */
export async function passScript(folder: string, count: number): Promise<string> {
  const passes = join(folder, `passes-${count}.txt`);
  const script = join(folder, `passes-${count}.lua`);
  const proof = createHmac("sha256", KEY.secret).update(WORKER_PROOF_MESSAGE).digest("base64url");
  await writeFile(passes, Array.from({ length: count }, newPass).join("\n"));
  await writeFile(
    script,
    `local requests, sent = {}, 0
    function init()
      for pass in io.lines(${JSON.stringify(passes)}) do
        local headers = { Host = "shop.example", Cookie = "theme=dark; ${COOKIE}=" .. pass }
        headers["${NETWORK_HEADER}"] = "${proof}"
        requests[#requests + 1] = wrk.format(nil, nil, headers)
      end
    end
    function request()
      sent = sent + 1
      return requests[sent % #requests + 1]
    end`,
  );
  return script;
}

export function cookieOfNewPass(): string {
  return `${COOKIE}=${newPass()}`;
}
