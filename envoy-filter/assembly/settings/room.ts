import { hashOf } from "../text/hash";

export class Room {
  /** The hash of its passes' `aud`. */
  readonly audience: u64;
  readonly cookiePrefix: string;

  constructor(
    name: string,
    cookie: string,
    readonly checkoutGraceMs: f64,
  ) {
    this.audience = hashOf(`pass:${name}`);
    this.cookiePrefix = `${cookie}=`;
  }
}
