export class Room {
  /** The `aud` of its passes. */
  readonly audience: string;

  constructor(
    name: string,
    readonly cookie: string,
    readonly checkoutGraceMs: f64,
  ) {
    this.audience = `pass:${name}`;
  }
}
