// Mirrors NETWORK_HEADER in contracts/tokens/pass.ts. The Worker limits the networks that a pass is
// used from. A request that goes round the Worker must come from the network that its pass names.
// The forwarding filter checks that, because only it works out the visitor's address.
import { replaceRequestHeader } from "../host/host";
import { decodeBase64Url } from "../text/base64url";
import { PassKey } from "./keys";
import { Pass } from "./pass";

const NETWORK_HEADER = "surgegate-network";
const WORKER_PROOF_MESSAGE = "network checked by the Worker";

/** Takes the same time wherever the texts differ. */
function isSameSecret(given: string, secret: string): bool {
  if (given.length !== secret.length) return false;
  let difference = 0;
  for (let i = 0; i < secret.length; i++) difference |= given.charCodeAt(i) ^ secret.charCodeAt(i);
  return difference === 0;
}

export class NetworkCheck {
  // Every request from the Worker has the same proof, so the last good one is not verified again.
  private knownProof: string = "";

  constructor(private readonly keys: PassKey[]) {}

  /** Tells the forwarding filter which network to require, unless the Worker sent the request. */
  requireNetworkOf(pass: Pass, header: string): void {
    if (pass.network < 0 || this.isWorkersProof(header)) return;
    replaceRequestHeader(NETWORK_HEADER, `only ${i64(pass.network)}`);
  }

  private isWorkersProof(header: string): bool {
    if (header.length === 0) return false;
    if (isSameSecret(header, this.knownProof)) return true;
    const signature = decodeBase64Url(header, 0, header.length);
    for (let i = 0; i < this.keys.length; i++) {
      if (!this.keys[i].hmac.verifies(WORKER_PROOF_MESSAGE, signature)) continue;
      this.knownProof = header;
      return true;
    }
    return false;
  }
}
