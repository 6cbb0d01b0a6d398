export enum Kind {
  Missing,
  Null,
  Boolean,
  Number,
  Text,
  List,
  Object,
}

/** A JSON value. Reading a field that is absent gives MISSING, so bad input cannot cause a trap. */
export class Json {
  /** NaN unless this is a number, which makes every comparison with it false. */
  number: f64 = NaN;
  /** Empty unless this is text. */
  text: string = "";
  /** The name of the field that holds this value. */
  name: string = "";
  /** The members of a list or an object form a linked list, which saves allocating an array. */
  first: Json | null = null;
  next: Json | null = null;

  constructor(readonly kind: Kind) {}

  /** When two fields have the same name, the last one wins, as in JavaScript. */
  get(name: string): Json {
    let found = MISSING;
    if (this.kind !== Kind.Object) return found;
    let member = this.first;
    while (member !== null) {
      if (member.name === name) found = member;
      member = member.next;
    }
    return found;
  }

  has(name: string): bool {
    return this.get(name).kind !== Kind.Missing;
  }

  members(): Json[] {
    const members: Json[] = [];
    let member = this.first;
    while (member !== null) {
      members.push(member);
      member = member.next;
    }
    return members;
  }

  /** Whether this is a finite number of at least `least`. */
  isAtLeast(least: f64): bool {
    return isFinite(this.number) && this.number >= least;
  }
}

export const MISSING = new Json(Kind.Missing);
