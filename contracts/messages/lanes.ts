// The two lanes that every room has, besides those in its config.

/** The lane of everyone who has no invite to another. */
export const MAIN_LANE = "main";

/** The lane of the tickets that one address takes beyond its share. */
export const OVERFLOW_LANE = "overflow";
