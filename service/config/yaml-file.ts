import {
  type Document,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  parseDocument,
  visit,
} from "yaml";

export interface Problem {
  file: string;
  line: number;
  column: number;
  message: string;
}

export interface Position extends Omit<Problem, "message"> {
  /** How many steps of the path exist in this file. */
  depth: number;
}

const SYNTAX_ADVICE: Record<string, string> = {
  DUPLICATE_KEY: "this key is given twice; keep one of them",
  TAB_AS_INDENT: "YAML cannot be indented with tabs; use spaces",
  MULTIPLE_DOCS: 'the config is one YAML document; remove the "---" between its parts',
};

/** One YAML file, and where in it each value stands. */
export class YamlFile {
  readonly #file: string;
  readonly #lines = new LineCounter();
  readonly #document: Document;

  constructor(file: string, text: string) {
    this.#file = file;
    const options = {
      lineCounter: this.#lines,
      prettyErrors: false,
      merge: true,
      logLevel: "error",
    } as const;
    this.#document = parseDocument(text, options);
    // YAML would make the store code 001 the number 1, which then matches no row of a journal.
    visit(this.#document, {
      Scalar: (_, node) => {
        if (/^0\d+$/.test(node.source ?? "")) node.value = node.source;
      },
    });
  }

  /** The file's value, or what keeps it from having one. */
  read(): { value: unknown; problems: Problem[] } {
    const { errors, warnings, contents } = this.#document;
    const problems = [...errors, ...warnings].map(({ code, message, pos }) => ({
      ...this.#at(pos[0]),
      message: SYNTAX_ADVICE[code] ?? `${message}; check the indentation, brackets and quotes`,
    }));
    const atTop = (message: string): Problem[] => [{ ...this.#at(0), message }];
    if (problems.length > 0) return { value: undefined, problems };
    if (!isMap(contents)) {
      return { value: undefined, problems: atTop('expected keys, starting with "version: 1"') };
    }
    try {
      return { value: this.#document.toJS(), problems };
    } catch (error) {
      return { value: undefined, problems: atTop(String(error)) };
    }
  }

  /** Where the value at `path` stands, or its key. What is missing is placed at its parent. */
  locate(path: readonly PropertyKey[], part: "key" | "value"): Position {
    let node: unknown = this.#document.contents;
    let key: unknown = node;
    let depth = 0;
    for (const step of path) {
      const pair = isMap(node)
        ? node.items.find((item) => isScalar(item.key) && String(item.key.value) === String(step))
        : undefined;
      const item: unknown = isSeq(node) ? node.items[Number(step)] : undefined;
      if (pair === undefined && item === undefined) break;
      key = pair?.key ?? item;
      node = pair?.value ?? item;
      depth += 1;
    }
    const target = part === "value" && depth === path.length && isScalar(node) ? node : key;
    return { ...this.#at(isNode(target) ? (target.range?.[0] ?? 0) : 0), depth };
  }

  #at(offset: number): Omit<Problem, "message"> {
    const { line, col } = this.#lines.linePos(offset);
    return { file: this.#file, line: Math.max(line, 1), column: Math.max(col, 1) };
  }
}
