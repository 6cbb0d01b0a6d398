import type { ErrorTexts } from "../../contracts/config/error-page.ts";
import type { PageTexts } from "../../contracts/config/room-page.ts";

/** Every text that a visitor can see, in one language. A language that lacks one does not compile. */
export interface Translation {
  page: PageTexts;
  error: ErrorTexts;
}
