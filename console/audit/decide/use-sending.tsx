// Sends a decision to the desk, and finds out what became of it even if the answer is lost.
import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { ResolutionRecord } from "../../../contracts/messages/resolutions.ts";
import { Problem } from "../../api/client.ts";
import { Banner } from "../../ui/messages.tsx";
import { notRecorded, type Outcome, outcomeOf } from "./outcome.tsx";

const ASK_AGAIN_MS = 2000;
/** After these the request may have reached the desk. `bad_answer` is a proxy's own error page. */
const NO_ANSWER = ["no_answer", "outcome_unknown", "bad_answer"];
/** Somebody else, or a run, has dealt with the cases first. */
const ALREADY_DECIDED = [
  "case_closed",
  "cases_changed",
  "awaiting_approval",
  "not_awaiting_approval",
];

type Send = () => Promise<ResolutionRecord>;
/** Gives what the desk has recorded of the request, or undefined if it has nothing. */
type LookUp = () => Promise<ResolutionRecord | undefined>;

interface Sending {
  send: (send: Send, lookUp: LookUp) => Promise<void>;
  /** Shown while the outcome is unknown. */
  notice: VNode | false;
}

export function useSending(onOutcome: (outcome: Outcome) => void): Sending {
  const [isAsking, setAsking] = useState(false);
  const isShown = useRef(true);
  useEffect(() => () => void (isShown.current = false), []);

  async function findOut(lookUp: LookUp): Promise<void> {
    while (isShown.current) {
      const found = await lookUp().catch(() => "no answer" as const);
      if (found === undefined) {
        throw new Error(
          "the desk answers again, and has not recorded this. It is safe to send it again",
        );
      }
      if (found !== "no answer") return onOutcome(outcomeOf(found));
      await new Promise((wake) => setTimeout(wake, ASK_AGAIN_MS));
    }
  }

  const send: Sending["send"] = async (request, lookUp) => {
    try {
      onOutcome(outcomeOf(await request()));
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      if (ALREADY_DECIDED.includes(error.code)) return onOutcome(notRecorded(error.message));
      if (!NO_ANSWER.includes(error.code)) throw error;
      setAsking(true);
      await findOut(lookUp).finally(() => setAsking(false));
    }
  };

  const notice = isAsking && (
    <div role="status">
      <Banner tone="warn" title="No answer yet.">
        The desk may have recorded this. The page keeps asking it, and will say what it finds.
      </Banner>
    </div>
  );
  return { send, notice };
}
