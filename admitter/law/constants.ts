// Every tuned number of the control law. `npm run bench -- admission/random-sites` and
// `admission/scenarios` show what a change does. Numbers that come from arithmetic stay in the code.

// Measuring

/** A typical time leaves out the slowest quarter, which may be long polls or slow third parties. */
export const TYPICAL_SHARE = 0.75;
/** Averages cover this many answers, which measure one server's utilisation to about 5%. */
export const WINDOW_ANSWERS = 1000;
/** A shorter window would follow every burst, and a longer one would see a change too late. */
export const MIN_WINDOW_SECONDS = 5;
export const MAX_WINDOW_SECONDS = 60;
/** Fewer answers than this say little about a route's normal time or about a P99. */
export const ENOUGH_ANSWERS = 30;
/** A count or a mean is believed once it is this many standard deviations from chance. */
export const SIGMAS = 3;
/** Sites change slowly. Normal times rise, and the peak load is forgotten, over about this long. */
export const DRIFT_SECONDS = 500;
/** Time beyond this many pages is probably spent waiting for something outside the backend. */
export const MAX_COST = 10;

// What the law steers to

/** With this many requests in it, one server is 77% busy. */
export const AIM_IN_FLIGHT = 3.4;
/** At this multiple of their normal time, requests keep a pool of 2 to 20 workers 75% to 95% busy. */
export const AIM_STRETCH = 1.7;
/** The law aims at this fraction of a latency target, so that noise stays under the target too. */
export const TARGET_USE = 0.73;
/** It aims at this fraction of a signal's limit and of the request limit, which are less noisy. */
export const LIMIT_USE = 0.97;
/** The P99 is the median of this many batches, so a pause in three of them changes nothing. */
export const P99_BATCHES = 7;

// Overload

/** One bad second is often a pause, such as a garbage collection. */
export const OVERLOAD_SECONDS = 2;
/** A server that is 75% busy seldom has this many requests waiting for a whole second. */
export const OVERLOAD_QUEUE = 12;
/** Healthy sites have a few 502s, 503s and 504s. More than this share is an overload. */
export const OVERLOAD_ERRORS = 0.02;
/** After an overload the law keeps to this fraction of what the backend served, so its queue drains. */
export const BACK_OFF = 0.85;
/** People would rather wait this long than see an error, so a shorter queue sheds nothing. */
export const BRAKE_DELAY_MS = 3000;
/** The brake's limit doubles in six seconds, which is slow enough to see a new queue in time. */
export const BRAKE_RELEASE = 1.12;
/** A state that has lasted this long is no longer taken for a coincidence. */
export const SETTLE_SECONDS = 10;

// Finding the ceiling

/** The load may grow to this multiple of itself. A large pool gives no warning before it is full. */
export const GROWTH = 1.8;
/** This is what takes a site of 5,000 visitors a second from a cold start to full in 3 minutes. */
export const GROWTH_WITH_SIGNAL = 1.95;
/** Any backend has at least one worker, so it can take a load that keeps one this busy. */
export const SAFE_UTILISATION = 0.3;
/** A ceiling is tested again over this long for each second of pressure that confirmed it. */
export const PROBE_SECONDS = 30;
/** A ceiling starts to rise at this fraction for each such period, in case noise set it too low. */
export const PROBE_CREEP = 0.2;

// The forecast

/** Visitors leave as time passes, so an age not yet seen is guessed at this much of the one before. */
export const GUESS_FADE = 0.7;
/** The load of a pass is an average over this many passes, or over 20 seconds if that is more. */
export const MEMORY_PASSES = 100;
export const MEMORY_SECONDS = 20;
/** A visit's length is the age by which a pass has brought this much of its load. */
export const VISIT_SHARE = 0.95;

// Behaviour that the config reference promises

/** An idle P99 over this fraction of its target leaves no margin, so the target is relaxed. */
export const RELAX_FROM = 0.7;
/** Up to this many requests a second, a backend that has just been met is taken to be idle. */
export const LIGHT_REQUESTS = 50;
/** An operator set the target, so it is relaxed only after this long under a light load. */
export const RELAX_SECONDS = 45;
/** A P99 over this multiple of its target means a broken backend, and never relaxes the target. */
export const BROKEN_MULTIPLE = 5;
/** Reports are not aligned with the admitter's ticks, so a shorter gap is normal. */
export const SILENT_SECONDS = 3;
/** With `engage: threshold`, queueing ends after this long without a crowd, so it does not flap. */
export const DISENGAGE_SECONDS = 30;
