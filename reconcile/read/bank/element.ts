// An XML element as the camt reader needs it: found by path, whatever its prefix, with its line.

const NO_CHILDREN: readonly Element[] = [];

/** A large file has millions of elements, so childless ones share one empty list to save memory. */
export class Element {
  /** Without its namespace prefix. */
  readonly name: string;
  readonly line: number;
  ownText = "";
  /** Its `Ccy`, which is the only attribute that camt gives a meaning. */
  currency: string | undefined;
  children = NO_CHILDREN;

  constructor(name: string, line: number) {
    this.name = name;
    this.line = line;
  }

  /** Its text, and that of the elements inside it. */
  get value(): string {
    return (this.ownText + this.children.map((child) => child.value).join("")).trim();
  }

  /** Every element at a path such as `NtryDtls/TxDtls`. */
  all(path: string): Element[] {
    const step = (found: Element[], name: string): Element[] =>
      found.flatMap((element) => element.children.filter((child) => child.name === name));
    return path.split("/").reduce(step, [this]);
  }

  /** The first element at the first of these paths that has one. */
  first(...paths: string[]): Element | undefined {
    return paths.flatMap((path) => this.all(path))[0];
  }

  text(...paths: string[]): string | undefined {
    return this.first(...paths)?.value;
  }
}
