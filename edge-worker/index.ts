// What the renderer and the local stack need. The Worker itself starts in worker.ts.
export { failureOfCode } from "./error-page/failure.ts";
export { errorPageHtml } from "./error-page/markup.ts";
export { errorLanguages, errorTextsIn } from "./error-page/texts.ts";
export { parseTag } from "./languages/match.ts";
export { templateProblems, withViewport } from "./page/template.ts";
export {
  COMPATIBILITY_DATE,
  OBJECT_CLASSES,
  type PageSettings,
  type WorkerSettings,
} from "./settings.ts";
