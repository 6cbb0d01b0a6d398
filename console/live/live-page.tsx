import type { ComponentChildren, VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { AdmitterStatus, HistoryPoint } from "../../contracts/messages/admitter.ts";
import { RecentActions, useActions } from "../activity/actions.tsx";
import { compact } from "../text/format.ts";
import { ToggleGroup } from "../ui/toggle-group.tsx";
import { Banner } from "../ui/messages.tsx";
import { PageHead } from "../ui/page-head.tsx";
import { LatencyCard, SignalCard, TrafficCard } from "./backend-cards.tsx";
import { BudgetCard, NoBudgetCard } from "./budget-card.tsx";
import { FleetCard } from "./fleet-card.tsx";
import { LanesCard } from "./lanes-card.tsx";
import { FlowCard, LineCard } from "./room-cards.tsx";
import { RoomBadges, RoomPanel } from "./room-panel.tsx";
import { RoutesCard } from "./routes-card.tsx";
import { timelineOf } from "./timeline.ts";
import { useChosenRoom } from "./use-chosen-room.ts";
import { KEPT_SECONDS } from "./use-history.ts";
import { warningsOf } from "./warnings.ts";

const RECENT_ACTIONS = 3;
const WINDOWS = [120, 600, KEPT_SECONDS].map((value) => ({ value, label: `${value / 60} min` }));

interface LivePageProps {
  status: AdmitterStatus;
  history: HistoryPoint[];
  /** The room that the address names, if it names one. */
  roomName: string | undefined;
  isStale: boolean;
  onActed: () => void;
  /** Banners that come before the page's own. */
  children: ComponentChildren;
}

function NoRoom({ name }: { name: string | undefined }): VNode {
  if (name === undefined) {
    return (
      <Banner tone="plain" title="No rooms.">
        The config has no waiting room, so there is no line and no rate to control.
      </Banner>
    );
  }
  return (
    <Banner tone="warn" title={`There is no room “${name}”.`}>
      The config in force does not have it. Choose a room to see its line and its controls.
    </Banner>
  );
}

export function LivePage({
  status,
  history,
  roomName,
  isStale,
  onActed,
  children,
}: LivePageProps): VNode {
  const { now, rooms, signals, campaigns } = status;
  const [seconds, setSeconds] = useState(120);
  const actions = useActions(RECENT_ACTIONS);
  const toMs = history.at(-1)?.atMs ?? Date.parse(now);
  const timeline = useMemo(() => timelineOf(history, toMs, seconds), [history, toMs, seconds]);
  const chosenName = useChosenRoom(roomName, rooms);
  const room = rooms.find(({ name }) => name === chosenName);
  const roomOptions = rooms.map(({ name, waiting, problem }) => ({
    value: name,
    label: name,
    count: problem === null ? compact(waiting) : "",
  }));
  const afterAction = (): void => {
    onActed();
    actions.refresh();
  };

  return (
    <>
      <PageHead
        title={room ? `Room ${room.name}` : "Live"}
        badge={room && <RoomBadges room={room} />}
      >
        {rooms.length > (room ? 1 : 0) && (
          <ToggleGroup
            label="Room"
            options={roomOptions}
            chosen={room?.name ?? ""}
            onChoose={(name) => location.assign(`#/live/${name}`)}
          />
        )}
        <ToggleGroup
          label="History shown"
          options={WINDOWS}
          chosen={seconds}
          onChoose={setSeconds}
        />
      </PageHead>
      {room ? (
        <RoomPanel key={room.name} room={room} now={now} isStale={isStale} onActed={afterAction} />
      ) : (
        <NoRoom name={chosenName} />
      )}
      {/* Under the controls, which must not move when a warning comes or goes. */}
      <div class="banners" role="status">
        {children}
        {warningsOf(status).map(({ tone, title, detail }) => (
          <Banner key={title} tone={tone} title={title}>
            {detail}
          </Banner>
        ))}
      </div>
      <div class="charts">
        {room && <LineCard room={room} timeline={timeline} />}
        {room && <FlowCard room={room} timeline={timeline} />}
        {campaigns.length === 0 && <NoBudgetCard />}
        {campaigns.map((campaign) => (
          <BudgetCard
            key={campaign.name}
            campaign={campaign}
            now={now}
            timeline={timeline}
            onActed={afterAction}
          />
        ))}
        <LatencyCard status={status} timeline={timeline} />
        {signals.map((signal) => (
          <SignalCard key={`signal ${signal.name}`} signal={signal} timeline={timeline} />
        ))}
        <TrafficCard status={status} timeline={timeline} />
      </div>
      {room && <LanesCard room={room} />}
      <RoutesCard status={status} />
      <div class="with-side">
        <FleetCard status={status} />
        <RecentActions actions={actions} />
      </div>
    </>
  );
}
