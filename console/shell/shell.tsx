// Renders the top bar, and the page that the URL's hash names.
import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import type { AdmitterStatus } from "../../contracts/messages/admitter.ts";
import { ActivityPage } from "../activity/actions.tsx";
import { CasePage } from "../audit/case-page.tsx";
import { CasesPage } from "../audit/cases-page.tsx";
import { DecisionPage } from "../audit/decision-page.tsx";
import { DecisionsPage } from "../audit/decisions-page.tsx";
import { EventPage } from "../event-report/event-page.tsx";
import { LivePage } from "../live/live-page.tsx";
import { useHistory } from "../live/use-history.ts";
import { PayoutPage } from "../payouts/payout-page.tsx";
import { PayoutsPage } from "../payouts/payouts-page.tsx";
import { RunPage } from "../reports/run-page.tsx";
import { RunsPage } from "../reports/runs-page.tsx";
import { useSession } from "../api/session.ts";
import { usePolled } from "../api/use-polled.ts";
import { useTask } from "../api/use-task.ts";
import { Loaded } from "../ui/loaded.tsx";
import { Failure } from "../ui/messages.tsx";
import { Freshness, STALE_AFTER_MS, StaleBanner, useStaleMs } from "./freshness.tsx";
import { useRoute } from "./use-route.ts";

const LIVE = { path: "live", title: "Live" };
const TABS = [
  LIVE,
  { path: "event", title: "Event" },
  { path: "cases", title: "Audit desk" },
  { path: "payouts", title: "Payouts" },
  { path: "reports", title: "Reports" },
  { path: "activity", title: "Activity" },
];

export function Shell({ onSignOut }: { onSignOut: () => Promise<void> }): VNode {
  const { name, roles } = useSession();
  const [path, item] = useRoute();
  const status = usePolled<AdmitterStatus>("v1/status", 1000, STALE_AFTER_MS);
  const history = useHistory();
  const staleMs = useStaleMs(status.requestedAtMs);
  const signingOut = useTask();
  const tabPath = path === "decisions" ? "cases" : path;
  const tab = TABS.find((each) => each.path === tabPath) ?? LIVE;
  const id = /^\d+$/.test(item ?? "") ? Number(item) : null;
  const isStale = staleMs !== null;

  useEffect(() => {
    document.title = `${isStale ? "Stale" : tab.title} · Surgegate`;
  }, [tab, isStale]);

  const page = (): VNode => {
    if (path === "cases") return id === null ? <CasesPage /> : <CasePage key={id} id={id} />;
    if (path === "decisions") {
      return id === null ? <DecisionsPage /> : <DecisionPage key={id} id={id} />;
    }
    if (path === "payouts") return id === null ? <PayoutsPage /> : <PayoutPage key={id} run={id} />;
    if (path === "reports") return id === null ? <RunsPage /> : <RunPage key={id} id={id} />;
    if (path === "event") return <EventPage />;
    if (path === "activity") return <ActivityPage />;
    if (status.data === undefined) return <Loaded polled={status}>{() => null}</Loaded>;
    return (
      <LivePage
        status={status.data}
        history={history}
        roomName={item}
        isStale={isStale}
        onActed={status.refresh}
      >
        {isStale && <StaleBanner requestedAtMs={status.requestedAtMs ?? 0} error={status.error} />}
      </LivePage>
    );
  };

  return (
    <>
      <header class="top">
        <span class="brand">
          <img src="console/icon.svg" alt="" width={26} height={26} />
          Surgegate
        </span>
        <nav aria-label="Pages">
          {TABS.map((each) => (
            <a key={each.path} href={`#/${each.path}`} aria-current={each === tab && "page"}>
              {each.title}
            </a>
          ))}
        </nav>
        {status.data && (tab === LIVE || isStale) && <Freshness staleMs={staleMs} />}
        <span class="who">
          <strong>{name}</strong> <span class="soft">· {roles.join(", ")}</span>
        </span>
        <button type="button" onClick={() => signingOut.run(onSignOut)}>
          Sign out
        </button>
      </header>
      <main class={isStale && tab === LIVE ? "page stale" : "page"}>
        <Failure
          message={signingOut.failure && `you may still be signed in: ${signingOut.failure}`}
        />
        {page()}
      </main>
    </>
  );
}
