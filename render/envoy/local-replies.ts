// Envoy's own error answers, as a page for browsers and as problem JSON for programs. Browsers need
// them from Envoy too, since core paths are kept off the Worker. Envoy consults these rules only
// for an answer that it makes itself, so they cost nothing on a request that passes.
import type { Config } from "../../contracts/config/config.ts";
import type { ErrorTexts } from "../../contracts/config/error-page.ts";
import { BACKEND_ERRORS, REFUSAL_HEADER } from "../../contracts/messages/forwarding.ts";
import {
  errorLanguages,
  errorPageHtml,
  errorTextsIn,
  failureOfCode,
  parseTag,
} from "../../edge-worker/index.ts";
import { typed } from "./wasm.ts";

interface LocalError {
  status: number;
  code: string;
  /** An access log filter, which is how Envoy selects local replies. */
  filter: object;
  headers?: object[];
}

function expression(text: string): object {
  const type = "envoy.extensions.access_loggers.filters.cel.v3.ExpressionFilter";
  return { extension_filter: { name: "cel", typed_config: typed(type, { expression: text }) } };
}

/** The Wasm filter has set the headers of its refusals, and names each in the reply's details. */
function refusal(status: number, code: string): LocalError {
  return {
    status,
    code,
    filter: expression(`response.code_details.startsWith('surgegate_${code}')`),
  };
}

function backendError(code: string, flags: string[]): LocalError {
  const headers = Object.entries({ [REFUSAL_HEADER]: code, "Cache-Control": "no-store" }).map(
    ([key, value]) => ({ header: { key, value } }),
  );
  return { status: 503, code, filter: { response_flag_filter: { flags } }, headers };
}

const REFUSALS = [
  // This stands for every code that starts so: over_pass_limit, over_rate_limit and over_capacity.
  refusal(429, "over_"),
  // The forwarding filter also sends this code, and Envoy lets it set a header but not the details.
  {
    status: 403,
    code: "pass_required",
    filter: expression("response.headers['surgegate-refusal'] == 'pass_required'"),
  },
  refusal(403, "ambiguous_path"),
];

// A retried request carries the flags of all its attempts. The flags which mean that the backend
// may have received it are matched first, so that nobody is wrongly told that a form was not sent.
const BACKEND_FAILURES = [
  // Connection closed, reset by either side, timed out, idle for too long, or not valid HTTP.
  backendError(BACKEND_ERRORS.failed, ["UC", "UR", "LR", "UT", "SI", "UPE"]),
  // Connection failed, no healthy host, or the connection pool is full.
  backendError(BACKEND_ERRORS.unreachable, ["UF", "UH", "UO"]),
];

const ACCEPTS_HTML = {
  header_filter: { header: { name: "accept", string_match: { contains: "text/html" } } },
};

/** Envoy cannot work out a tag's script, so the ways of asking for each kind of Chinese are listed. */
const CHINESE_TAGS: Record<string, string> = {
  "zh-Hans": "zh-(hans|cn|sg)",
  "zh-Hant": "zh-(hant|tw|hk|mo)",
};

/** A CEL condition that holds when `language` is the first of `offered` in `Accept-Language`. */
function prefers(language: string, offered: string[]): string {
  const primary = (tag: string): string => tag.replace(/-.*/, "");
  const written = (tag: string): string => parseTag(tag)?.written ?? tag;
  const hasSibling = (tag: string): boolean =>
    offered.some((other) => other !== tag && written(other) === written(tag));
  const anyRegion = (tag: string): string => CHINESE_TAGS[written(tag)] ?? primary(tag);
  const pattern = (tag: string): string => `${hasSibling(tag) ? tag : anyRegion(tag)}\\b`;
  const accepts = (regex: string): string =>
    `request.headers['accept-language'].matches(r'(?i)${regex}')`;

  const own = pattern(language);
  const noneEarlier = offered
    .filter((other) => other !== language)
    .map((other) => `!${accepts(`(^|,) *${pattern(other)}.*, *${own}`)}`);
  return `(${accepts(`^${own}`)} || ${[accepts(`, *${own}`), ...noneEarlier].join(" && ")})`;
}

/**
 * Envoy needs a whole copy of each page for each language that it chooses from, and fifteen would
 * not fit in a Kubernetes resource. So it chooses among the site's own languages, English and
 * Japanese, and the fallback page carries the other translations for the browser to choose from.
 */
function pageMappers({ edge, rooms }: Config, error: LocalError): object[] {
  const own = edge.errorTexts;
  const { offered, fallback } = errorLanguages(own, Object.values(rooms)[0]?.page.language);
  const others = offered.filter(
    (tag) => tag !== fallback && (tag in own || tag === "en" || tag === "ja"),
  );
  const languages = [fallback, ...others];
  const everyTranslation = offered.map((tag): [string, ErrorTexts] => [
    tag,
    errorTextsIn(tag, own),
  ]);
  // The first rule that matches is used, so pt-BR comes before pt, and the fallback comes last.
  const inOrder = [...others.toSorted((a, b) => b.length - a.length), fallback];
  return inOrder.flatMap((language) =>
    [false, true].map((isForm) => {
      const conditions = [
        `${isForm ? "!" : ""}(request.method in ['GET', 'HEAD'])`,
        ...(language === fallback ? [] : [prefers(language, languages)]),
      ];
      const texts = errorTextsIn(language, own);
      const translations = language === fallback ? everyTranslation : undefined;
      const failure = failureOfCode(error.status, error.code);
      const filters = [ACCEPTS_HTML, error.filter, expression(conditions.join(" && "))];
      return {
        filter: { and_filter: { filters } },
        headers_to_add: error.headers,
        body: {
          inline_string: errorPageHtml({ ...failure, language, texts, translations, isForm }),
        },
        body_format_override: {
          content_type: "text/html; charset=utf-8",
          text_format_source: { inline_string: "%LOCAL_REPLY_BODY%" },
        },
      };
    }),
  );
}

function problemMapper({ code, filter, headers }: LocalError): object {
  const problem = {
    title: "The backend did not answer",
    status: "%RESPONSE_CODE%",
    code,
    detail: "%LOCAL_REPLY_BODY%",
  };
  return {
    filter,
    headers_to_add: headers,
    body_format_override: { content_type: "application/problem+json", json_format: problem },
  };
}

/** A connection manager's `local_reply_config`. */
export function localReplies(config: Config): object {
  const pages = [...REFUSALS, ...BACKEND_FAILURES].flatMap((error) => pageMappers(config, error));
  return { mappers: [...pages, ...BACKEND_FAILURES.map(problemMapper)] };
}
