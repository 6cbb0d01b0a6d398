/** The claims of a token that one of our keys has signed. Text is kept as its `hashOf`. */
export class Pass {
  audience: u64 = 0;
  id: u64 = 0;
  issuedAtSeconds: f64 = 0;
  expiresAtSeconds: f64 = 0;
}
