// Parses XML into elements, and refuses a file as soon as it is larger in any way than a statement.
import { SaxesParser } from "saxes";
import { countLines } from "../mapped/lines.ts";
import { ReadError } from "../read-error.ts";
import { Element } from "./element.ts";

/** Real statements take 20 bytes or more for each element, so 64 MB of them stay below this. */
const MAX_NODES = 4_000_000;
const MAX_CHILDREN = 500_000;
const MAX_NAMES = 10_000;
const MAX_DEPTH = 64;
const MAX_DOCUMENTS = 100_000;
/** The parser holds a whole tag, text or comment in memory before it reports it. */
const MAX_TOKEN_CHARS = 4_000_000;
const CHUNK_CHARS = 65_536;

function decode(bytes: Buffer): string {
  const declaration = bytes.toString("latin1", 0, 200);
  const [, encoding = "utf-8"] = /^\s*<\?xml[^>]*encoding=["']([\w-]+)/.exec(declaration) ?? [];
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new ReadError(`the file is not ${encoding} text, as its XML declaration says`, 1);
  }
}

class TreeBuilder {
  readonly roots: Element[] = [];
  readonly #parser = new SaxesParser();
  readonly #open: { element: Element; children: Element[] }[] = [];
  /** Each element's name is kept once, however often it occurs. */
  readonly #names = new Map<string, string>();
  #linesBefore = 0;
  #nodes = 0;
  #charsSinceTag = 0;

  constructor() {
    const parser = this.#parser;
    parser.on("opentagstart", ({ name }) => this.#openElement(name));
    parser.on("attribute", ({ name, value }) => this.#addAttribute(name, value));
    parser.on("text", (text) => this.#addText(text));
    parser.on("cdata", (text) => this.#addText(text));
    parser.on("closetag", () => this.#closeElement());
    parser.on("error", ({ message }) => {
      throw this.#refusal(`is broken or cut off: ${message.replace(/^\d+:\d+: /, "")}`);
    });
  }

  read(document: string): void {
    const parser = this.#parser;
    for (let start = 0; start < document.length; start += CHUNK_CHARS) {
      this.#charsSinceTag += CHUNK_CHARS;
      this.#limit(this.#charsSinceTag, MAX_TOKEN_CHARS, "characters in one tag or text");
      parser.write(document.slice(start, start + CHUNK_CHARS));
    }
    const lines = parser.line - 1;
    parser.close();
    this.#linesBefore += lines;
  }

  /** Counts the lines of the blank text that may come before the first document. */
  skip(blank: string): void {
    this.#linesBefore += countLines(blank);
  }

  #refusal(cause: string): ReadError {
    return new ReadError(`the XML ${cause}`, this.#linesBefore + this.#parser.line);
  }

  #limit(count: number, most: number, what: string): void {
    if (count > most) throw this.#refusal(`has more than ${most.toLocaleString("en")} ${what}`);
  }

  #openElement(prefixedName: string): void {
    if (this.#open.length >= MAX_DEPTH) throw this.#refusal("is nested too deeply");
    const name = this.#names.get(prefixedName) ?? prefixedName.slice(prefixedName.indexOf(":") + 1);
    this.#names.set(prefixedName, name);
    // The parser has read one character past the name, which may have been a line end.
    const { line, column } = this.#parser;
    const element = new Element(name, this.#linesBefore + line - Number(column === 0));
    const siblings = this.#open.at(-1)?.children ?? this.roots;
    siblings.push(element);
    this.#open.push({ element, children: [] });
    this.#charsSinceTag = 0;

    this.#limit(++this.#nodes, MAX_NODES, "elements and attributes");
    this.#limit(siblings.length, MAX_CHILDREN, "elements inside one element");
    this.#limit(this.roots.length, MAX_DOCUMENTS, "documents");
    this.#limit(this.#names.size, MAX_NAMES, "different names");
  }

  #addAttribute(name: string, value: string): void {
    this.#limit(++this.#nodes, MAX_NODES, "elements and attributes");
    const element = this.#open.at(-1)?.element;
    if (element !== undefined && name === "Ccy") element.currency = value;
  }

  #addText(text: string): void {
    const element = this.#open.at(-1)?.element;
    if (element === undefined) return;
    if (element.ownText !== "" || text.trim() !== "") element.ownText += text;
  }

  #closeElement(): void {
    const { element, children = [] } = this.#open.pop() ?? {};
    // A copy has no spare capacity, which would be most of the tree's memory.
    if (element !== undefined && children.length > 0) element.children = children.slice();
  }
}

/** The root of each document in a file. ZEDI puts several in one. */
export function parseDocuments(bytes: Buffer): Element[] {
  const text = decode(bytes);
  const builder = new TreeBuilder();
  let start = 0;
  for (const { index: end } of text.matchAll(/<\?xml\s|$/g)) {
    const document = text.slice(start, end);
    if (document.trim() === "") builder.skip(document);
    else builder.read(document);
    start = end;
  }
  return builder.roots;
}
