import type { ErrorTexts } from "../../contracts/config/error-page.ts";
import type { PageTexts } from "../../contracts/config/room-page.ts";

/** Every text that a visitor can see, in one language. */
export interface Translation {
  page: PageTexts;
  error: ErrorTexts;
}

/** A translation whose missing texts are shown in English. */
export interface Draft {
  page: Partial<PageTexts>;
  error: ErrorTexts;
}
