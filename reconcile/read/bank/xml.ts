// Just enough XML for camt: elements by path, whatever their prefix, each with its line.
import { parseXml, XmlElement, XmlError } from "@rgrove/parse-xml";
import { messageOf } from "../../../contracts/errors.ts";
import { Unreadable } from "../refusal.ts";

type LineOf = (offset: number) => number;

export class Element {
  readonly #node: XmlElement;
  readonly #lineOf: LineOf;

  constructor(node: XmlElement, lineOf: LineOf) {
    this.#node = node;
    this.#lineOf = lineOf;
  }

  get name(): string {
    return this.#node.name.slice(this.#node.name.indexOf(":") + 1);
  }

  get line(): number {
    return this.#lineOf(this.#node.start);
  }

  get value(): string {
    return this.#node.text.trim();
  }

  get children(): Element[] {
    const elements = this.#node.children.filter((child) => child instanceof XmlElement);
    return elements.map((child) => new Element(child, this.#lineOf));
  }

  attribute(name: string): string | undefined {
    return this.#node.attributes[name];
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

function lineFinder(text: string, firstLine: number): LineOf {
  const ends = Array.from(text.matchAll(/\n/g), (match) => match.index);
  return (offset) => {
    let [low, high] = [0, ends.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((ends[middle] ?? 0) < offset) low = middle + 1;
      else high = middle;
    }
    return firstLine + low;
  };
}

function decode(bytes: Buffer): string {
  const declaration = bytes.toString("latin1", 0, 200);
  const [, encoding = "utf-8"] = /^\s*<\?xml[^>]*encoding=["']([\w-]+)/.exec(declaration) ?? [];
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new Unreadable(`the file is not ${encoding} text, as its XML declaration says`, 1);
  }
}

/** The root of each document in a file. ZEDI puts several in one. */
export function parseDocuments(bytes: Buffer): Element[] {
  const texts = decode(bytes)
    .replace(/\r\n?/g, "\n")
    .split(/(?=<\?xml\s)/);
  let firstLine = 1;
  return texts.flatMap((text) => {
    const lineOf = lineFinder(text, firstLine);
    firstLine = lineOf(text.length);
    if (text.trim() === "") return [];
    try {
      const { root } = parseXml(text, { includeOffsets: true });
      return root === null ? [] : [new Element(root, lineOf)];
    } catch (error) {
      if (!(error instanceof XmlError)) throw new Unreadable("the XML is nested too deeply");
      const [cause] = messageOf(error).split(" (line ");
      throw new Unreadable(`the XML is broken or cut off: ${cause}`, lineOf(0) + error.line - 1);
    }
  });
}
