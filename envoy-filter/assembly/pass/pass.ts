/** The claims of a verified pass. The text claims are stored as their `hashOf`. */
export class Pass {
  audience: u64 = 0;
  id: u64 = 0;
  issuedAtSeconds: f64 = 0;
  expiresAtSeconds: f64 = 0;
  /** The `net` claim, or -1 for a pass that has none. */
  network: f64 = -1;
}
